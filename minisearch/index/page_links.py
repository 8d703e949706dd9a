"""The links out of and into one page. An index stores them by their source alone."""

import functools

import numpy as np

from minisearch.kernel import Array

_SCANS_WORTH_A_TABLE = 64  # which take about as long as making it


class PageLinks:
    def __init__(self, starts: Array, targets: Array) -> None:
        self.starts, self._targets, self._scans = starts, targets, 0

    def out_of(self, page: int) -> Array:
        return self._targets[self.starts[page] : self.starts[page + 1]]

    def into(self, page: int) -> tuple[Array, Array]:
        """The pages that link to this one, in order, and those links' places among all links.

        A command asks once and a server many times, so the first few are found by a scan.
        """
        if self._scans < _SCANS_WORTH_A_TABLE:
            self._scans += 1
            places = np.flatnonzero(self._targets == page)
        else:
            starts, by_target = self._by_target
            places = by_target[starts[page] : starts[page + 1]]
        return np.searchsorted(self.starts, places, "right") - 1, places

    @functools.cached_property
    def _by_target(self) -> tuple[Array, Array]:
        from scipy.sparse import csr_matrix

        count = len(self._targets)
        cells = np.arange(count, dtype=np.min_scalar_type(count)), self._targets, self.starts
        columns = csr_matrix(cells, (len(self.starts) - 1,) * 2).tocsc()  # a sort in linear time
        return columns.indptr, columns.data
