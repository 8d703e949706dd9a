"""The pages whose paths start a certain way, told from their addresses as they are stored."""

import numpy as np

from minisearch.index.catalogue import Catalogue
from minisearch.kernel import Array, helper, kernel
from minisearch.text.analyser import as_array

_NO, _YES, _UNDECIDED = range(3)
_MOST_DECODED = 1000  # for one query; past that, all paths are decoded and kept
_COLON, _SLASH, _QUESTION_MARK, _PERCENT, _CAPITAL_A, _CAPITAL_Z = b":/?%AZ"
_LOWER_CASE_BIT, _LAST_ASCII = 0x20, 0x7F


def under_path(catalogue: Catalogue, prefix: str) -> Array:
    """For each document, whether `catalogue.path` starts with `prefix`."""
    verdicts, urls = np.empty(len(catalogue.ids), np.uint8), catalogue.urls
    wanted = as_array(prefix.encode(errors="surrogatepass"))
    _compare_all(catalogue.ids.arrays, urls.others.arrays, np.array(urls.is_id), wanted, verdicts)
    undecided = np.flatnonzero(verdicts == _UNDECIDED)
    if len(undecided) > _MOST_DECODED:
        return np.strings.startswith(catalogue.paths, prefix)
    verdicts[undecided] = [catalogue.path(document).startswith(prefix) for document in undecided.tolist()]
    return verdicts.view(np.bool_)


@kernel
def _compare_all(
    ids: tuple[Array, Array], urls: tuple[Array, Array], url_is_id: Array, wanted: Array, verdicts: Array
) -> None:
    for document in range(len(verdicts)):
        has_own_url = urls[1][document] < urls[1][document + 1]
        data, starts = urls if has_own_url else ids
        address = data[starts[document] : starts[document + 1]]
        is_url = has_own_url or url_is_id[document]
        verdicts[document] = _compare(address[_path_start(address) if is_url else 0 :], wanted)


@helper
def _path_start(url: Array) -> int:
    for at in range(len(url) - 2):
        if url[at] == _COLON and url[at + 1] == _SLASH and url[at + 2] == _SLASH:
            for after in range(at + 3, len(url)):
                if url[after] == _SLASH:
                    return after + 1
            return len(url)
    start = 0
    while start < len(url) and url[start] == _SLASH:
        start += 1
    return start


@helper
def _compare(path: Array, wanted: Array) -> int:
    """Escapes, queries and the case of letters beyond ASCII are left to Python."""
    for at in range(len(wanted)):
        if at == len(path):
            return _NO
        byte = path[at]
        if byte in (_PERCENT, _QUESTION_MARK) or byte > _LAST_ASCII:
            return _UNDECIDED
        if byte | _LOWER_CASE_BIT * (_CAPITAL_A <= byte <= _CAPITAL_Z) != wanted[at]:
            return _NO
    return _YES
