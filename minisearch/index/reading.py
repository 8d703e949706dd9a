"""Runs the first stage of a build over all sources, or over the pages that an index has stored."""

import contextlib
import functools
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from minisearch.extract.addresses import likely_keys
from minisearch.extract.html import read_html
from minisearch.index.generations import Manifest
from minisearch.index.store import PackedPages, StoreWriter
from minisearch.index.survey import SiteSurvey, Survey, survey_batch
from minisearch.index.updates import Previous, stored_batches, stored_stamps
from minisearch.page import Page
from minisearch.sources.listing import Listing
from minisearch.sources.source import Item, Progress, Skipped, Unreadable
from minisearch.workers import WorkerDiedError, Workers, local_workers

PAGE_OVERHEAD_BYTES = 100  # so that a batch of empty pages ends too
_BATCH_BYTES = 3 << 20


class Reading:
    def __init__(self, listing: Listing, previous: Previous) -> None:
        self._listing, self._previous = listing, previous
        self.parsed = 0

    def read(self, folder: Path, workers: Workers, progress: Progress) -> SiteSurvey:
        """Store every page in `folder`, then the documents that those link to, until there are no more."""
        survey, store = SiteSurvey(folder), StoreWriter(folder)
        items: Iterable[Item] = self._listing.items
        total, waiting = self._listing.total, dict(self._listing.on_demand)
        progress("Reading", 0, total)
        while True:
            for surveyed, packed in _surveys(self._batches(items), workers):
                survey.add(surveyed)
                store.append(packed)
                progress("Reading", len(survey.summaries) + len(survey.skipped), total)
            items = _take_linked(waiting, survey)
            if not items:
                break
            total = total and total + len(items)
        store.finish()
        survey.skipped[:0] = self._listing.skipped
        return survey

    def _batches(self, items: Iterable[Item]) -> Iterator[list[Item]]:
        batch, size = [], 0
        for item in items:
            batch.append(self._previous.reuse(item))
            self.parsed += batch[-1] is item
            own_size = item.size + PAGE_OVERHEAD_BYTES
            size += own_size
            # Names choose the cuts, so that after an edit they still fall where the stored batches end.
            if size >= 2 * _BATCH_BYTES or (size >= _BATCH_BYTES and _lot(item.name) < own_size):
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


class Rereading:
    """Takes the pages from a generation's store. `skipped` is what the build of that generation left out."""

    parsed = 0

    def __init__(self, index: Path, manifest: Manifest, skipped: Sequence[Skipped] = ()) -> None:
        self._batches, self._skipped = stored_batches(index, manifest), skipped
        self._stamps = stored_stamps(index, manifest)

    def read(self, folder: Path, workers: Workers, progress: Progress) -> SiteSurvey:
        survey, store = SiteSurvey(folder), StoreWriter(folder)
        for packed in self._fill(survey, workers):
            store.append(packed)
            progress("Reading", len(survey.summaries), len(self._stamps))
        store.finish()
        stored = {summary.page.id for summary in survey.summaries}
        survey.skipped += [each for each in self._skipped if each.name not in stored]
        return survey

    def survey(self, jobs: int) -> SiteSurvey:
        """Without storing anything."""
        survey = SiteSurvey()
        with contextlib.closing(local_workers(jobs, warm_up_reading)) as workers:
            for _ in self._fill(survey, workers):
                pass
        return survey

    def _fill(self, survey: SiteSurvey, workers: Workers) -> Iterator[PackedPages]:
        for surveyed, packed in _surveys(self._batches, workers):
            first = len(survey.summaries)
            survey.add(surveyed)
            yield packed._replace(stamps=self._stamps[first : len(survey.summaries)].tolist())


def _surveys(batches: Iterable[list[Item]], workers: Workers) -> Iterator[tuple[Survey, PackedPages]]:
    if workers.is_remote:
        batches = ([item.portable() for item in batch] for batch in batches)
    return workers.map(survey_batch, batches, functools.partial(_mended, workers))


def _mended(workers: Workers, batch: list[Item]) -> list[Item]:
    """With a stand-in for each page that kills its worker. Halving the batch finds them."""
    try:
        workers.submit(survey_batch, batch)()
    except WorkerDiedError:
        if len(batch) > 1:
            return _mended(workers, batch[: len(batch) // 2]) + _mended(workers, batch[len(batch) // 2 :])
        workers.submit(survey_batch, batch[:0])()  # if that fails too, the page is not to blame
        return [Unreadable(batch[0].name, "the process that was reading it died")]
    return batch


def _lot(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace")) % (_BATCH_BYTES // 4)


def _take_linked(waiting: dict[str, Item], survey: SiteSurvey) -> list[Item]:
    followed = survey.followed_keys() if waiting else ()
    linked = {spelling for key in followed for spelling in (key, *likely_keys(key))}
    return [waiting.pop(key) for key in list(waiting) if key in linked]


def warm_up_reading() -> None:
    read_html(Page("warm-up"), b"<p>")
    survey_batch([])
