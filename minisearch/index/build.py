"""Builds a generation, stage by stage, and publishes it."""

import contextlib
import dataclasses
import itertools
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path

import msgspec
import numpy as np

from minisearch.errors import SourceError, UsageError
from minisearch.extract.addresses import path_words
from minisearch.graph.mends import Mends
from minisearch.index.catalogue import write_catalogue
from minisearch.index.generations import FORMAT, Manifest, publish, read_manifest, writing
from minisearch.index.merge import RunMerger
from minisearch.index.reading import PAGE_OVERHEAD_BYTES, Reading, Rereading, warm_up_reading
from minisearch.index.report import BuildReport, earlier_skips, read_report, write_report
from minisearch.index.runs import Batch, invert, invert_batch
from minisearch.index.site import Documents, settle_documents
from minisearch.index.standing import write_standing
from minisearch.index.updates import Previous, recipe
from minisearch.index.votes import Links, NamedLink
from minisearch.page import TITLE_LINE, URL_LINE
from minisearch.sources.listing import SourceLike, as_sources, list_sources
from minisearch.sources.source import Progress, Source
from minisearch.text.stemming import stemmer_number
from minisearch.workers import Workers, core_count, local_workers

# Each batch stems its words anew, so a large site gets large batches. The index is the same either way.
_FEWEST_BATCH_BYTES, _MOST_BATCH_BYTES = 2 << 20, 16 << 20
_BATCHES_FOR_A_WORKER = 6


def build_index(
    sources: SourceLike | Iterable[SourceLike],
    path: str | os.PathLike[str],
    replace: bool = False,
    *,
    mends: Mapping[str, bool] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> BuildReport:
    """Index folders and JSON Lines files at `path`. With no sources, refresh the ones it remembers.

    Only what has changed is parsed again. Readers see the old index until the new one is whole.
    Leaving out a remembered source needs `replace`. `mends` switches PageRank's mends, as in
    `{"freshness": False}`, and is remembered too. `cluster` is the address of a Dask scheduler whose
    workers are to parse and invert the pages.
    """

    def choose(published: Manifest) -> tuple[list[Source], Mends]:
        chosen = _choose_sources(as_sources(sources), published.sources, replace)
        return chosen, (Mends() if replace else published.mends).changed(mends or {})

    return _build(Path(path), choose, jobs, progress, cluster)


def add_sources(
    sources: SourceLike | Iterable[SourceLike],
    path: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> BuildReport:
    """Build from these sources as well as the remembered ones."""
    return _build(
        Path(path),
        lambda published: (as_sources([*published.sources, *as_sources(sources)]), published.mends),
        jobs,
        progress,
    )


def rebuild_from_store(
    path: str | os.PathLike[str],
    target: str | os.PathLike[str] | None = None,
    *,
    mends: Mapping[str, bool] | None = None,
    withheld: Collection[NamedLink] = (),
    jobs: int | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> BuildReport:
    """Derive an index again from the pages stored at `path`, without its sources: in place, or at `target`.

    The links in `withheld` give neither anchor text nor a vote. They stay in the store, so the next build
    counts them again.
    """
    origin, index = Path(path), Path(path if target is None else target)
    jobs = _job_count(jobs)
    with writing(index) as published, _workers(jobs) as workers:
        stored = read_manifest(origin)
        reading = Rereading(origin, stored, earlier_skips(stored.folder(origin)))
        # The recipe stays, as it tells a refresh which code parsed the stored pages.
        manifest = msgspec.structs.replace(
            stored,
            generation=published.generation + 1,
            stamp="" if withheld else stored.stamp,
            mends=stored.mends.changed(mends or {}),
            files={},
        )
        return _publish_generation(index, manifest, reading, workers, jobs, progress, withheld)


def _job_count(jobs: int | None) -> int:
    if jobs is not None and jobs < 1:
        raise UsageError(f"jobs must be at least 1, not {jobs}.")
    return jobs or core_count()


def _workers(jobs: int, cluster: str | None = None) -> contextlib.closing[Workers]:
    if cluster is None:
        return contextlib.closing(local_workers(jobs, _warm_up))
    from minisearch.index.cluster import Cluster

    return contextlib.closing(Cluster(cluster))


def _warm_up() -> None:
    warm_up_reading()
    invert([TITLE_LINE + b"\n"], np.zeros(1, np.int32))


def _build(
    index: Path,
    choose: Callable[[Manifest], tuple[list[Source], Mends]],
    jobs: int | None,
    progress: Progress,
    cluster: str | None = None,
) -> BuildReport:
    jobs = _job_count(jobs)
    with writing(index) as published, _workers(jobs, cluster) as workers:
        chosen, mends = choose(published)
        listing, previous = list_sources(chosen), Previous(index, published)
        manifest = Manifest(FORMAT, published.generation + 1, chosen, listing.stamp, recipe(), mends)
        if previous.is_up_to_date(manifest):
            return dataclasses.replace(read_report(previous.folder), parsed=0)
        if any(source.is_archive for source in chosen):
            workers.start()  # an archive's captures are listed when the first page is asked for
        return _publish_generation(index, manifest, Reading(listing, previous), workers, jobs, progress)


def _choose_sources(given: list[Source], remembered: list[Source], replace: bool) -> list[Source]:
    if not given and not remembered:
        raise SourceError("Name a folder or file to index: there is no index here to refresh.")
    if replace or not given:
        return given or remembered
    known = {source.path: source for source in remembered}
    if dropped := known.keys() - {source.path for source in given}:
        raise SourceError(
            f"The index also holds {', '.join(sorted(dropped))}. "
            "Name that source too, or pass --replace to drop it."
        )
    # A source named without options keeps the ones it had: forgetting --exclude must not publish pages.
    return [known.get(source.path, source) if source == Source(source.path) else source for source in given]


def _publish_generation(
    index: Path,
    manifest: Manifest,
    reading: Reading | Rereading,
    workers: Workers,
    jobs: int,
    progress: Progress,
    withheld: Collection[NamedLink] = (),
) -> BuildReport:
    folder = manifest.folder(index)
    folder.mkdir()
    survey = reading.read(folder, workers, progress)
    documents = settle_documents(survey, manifest.sources, manifest.mends, withheld)
    skipped = survey.skipped + documents.skipped
    del survey
    # From here on, each stage lets go of what it was the last to need, to make room for the next.
    documents = documents._replace(links=Links(*np.empty((4, 0))))
    write_catalogue(folder, documents)
    standing = write_standing(folder, documents, manifest.mends)
    merger = _invert_documents(folder, documents, workers, progress)
    workers.close()
    ids = documents.ids
    report = BuildReport(
        pages=len(ids),
        links=standing.link_count,
        dangling=[ids[number] for number in standing.dangling],
        traps=[[ids[number] for number in trap] for trap in standing.traps],
        skipped=skipped,
        parsed=reading.parsed,
    )
    del documents, ids
    merger.finish(jobs)
    write_report(folder, report)
    publish(index, manifest)
    return report


def _invert_documents(folder: Path, documents: Documents, workers: Workers, progress: Progress) -> RunMerger:
    merger, done = RunMerger(folder), 0
    batches = _document_batches(folder, documents, workers.count)
    if workers.is_remote:
        batches = (batch._replace(text=batch.stored_text()) for batch in batches)
    progress("Indexing", 0, len(documents.ids))
    for run in workers.map(invert_batch, batches):
        merger.add(run)
        done += len(run.lengths)
        progress("Indexing", done, len(documents.ids))
    return merger


def _document_batches(folder: Path, documents: Documents, worker_count: int) -> Iterator[Batch]:
    spans = documents.text_spans
    ends = spans[:, 1] + PAGE_OVERHEAD_BYTES * np.arange(len(spans))
    share = ends[-1] // (_BATCHES_FOR_A_WORKER * worker_count) + 1
    batch_of = ends // np.clip(share, _FEWEST_BATCH_BYTES, _MOST_BATCH_BYTES)
    cuts = [0, *(np.flatnonzero(np.diff(batch_of)) + 1).tolist(), len(spans)]
    for first, end in itertools.pairwise(cuts):
        pages, anchors = documents.pages[first:end], documents.anchors.lines(first, end)
        urls = (page.address and path_words(page.address) for page in pages)
        yield Batch(
            folder,
            (int(spans[first, 0]), int(spans[end - 1, 1])),
            documents.block_kinds[documents.block_spans[first, 0] : documents.block_spans[end - 1, 1]],
            spans[first:end] - spans[first, 0],
            [TITLE_LINE + title.encode(errors="replace") + b"\n" for title in documents.titles[first:end]],
            [URL_LINE + url.encode() + b"\n" + lines for url, lines in zip(urls, anchors, strict=True)],
            np.array([stemmer_number(page.language) for page in pages], np.int32),
        )
