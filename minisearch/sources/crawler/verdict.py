"""Tells a site that has changed from one that is failing, and chooses what the archive keeps."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from minisearch.sources.crawler.archive import Capture
from minisearch.sources.crawler.findings import Findings
from minisearch.sources.crawler.options import Options
from minisearch.sources.crawler.report import CrawlReport, Failure
from minisearch.sources.crawler.scope import Scope, Start, is_same_site

_SMALLEST_BELIEVABLE_SHARE = 0.2
_ADVICE = "pass --accept-losses if the site is meant to be so"

Captures = Mapping[str, Capture]


def choose_captures(
    starts: Sequence[Start], options: Options, earlier: Captures, found: Findings, report: CrawlReport
) -> dict[str, Capture]:
    """What the next archive holds. Fills in the report's counts and failures."""
    scope, named = Scope(starts, options.include, options.exclude), {start.address for start in starts}
    wanted = {
        name: each for name, each in earlier.items() if name in named or not scope.is_filtered_out(name)
    }
    fresh = dict(found.captures)
    kept = {name: each for name, each in wanted.items() if name in found.unanswered}
    for start in starts:
        before = {name: each for name, each in wanted.items() if start.covers(name)}
        served = {name for name in _pages(found.captures) if start.covers(name)}
        outage = next((why for origin, why in found.down.items() if is_same_site(start.address, origin)), "")
        if outage or found.reached_page_limit:
            kept |= {name: each for name, each in before.items() if name not in found.settled}
        if not served and (outage or start.address in found.settled or not found.reached_page_limit):
            distrust = outage or _dead_end(start.address, found)
        elif options.accept_losses:
            distrust = ""
        else:
            remaining = len(served) + sum(map(start.covers, _pages(kept)))
            distrust = _collapse(_pages(before), remaining, found)
        if distrust:
            fresh = {name: each for name, each in fresh.items() if not start.covers(name)}
            kept |= before
        if reason := distrust or outage or _mostly_errors(start, len(served), found):
            report.failures.append(Failure(start.address, reason))
    if not _pages(fresh):
        fresh, kept = {}, dict(earlier)
    _count(_pages(earlier), _pages(fresh), _pages(kept | fresh), report)
    return kept | fresh


def _pages(captures: Captures) -> dict[str, int]:
    return {name: each.digest for name, each in captures.items() if each.digest is not None}


def _dead_end(start: str, found: Findings) -> str:
    """Why a start address led to no page."""
    chain = [start]
    while chain[-1] not in found.broken and found.redirects.get(chain[-1], start) not in chain:
        chain.append(found.redirects[chain[-1]])
    end = chain[-1]
    reason = found.broken[end].reason if end in found.broken else found.skipped.get(end, "no page was served")
    return reason if end == start else f"it redirects to {end.partition('?')[0]} ({reason})"


def _collapse(before: Mapping[str, int], remaining: int, found: Findings) -> str:
    """Why the changes look like an accident: an expired login, a maintenance page, a failed deployment."""
    asked = {name: digest for name, digest in before.items() if name in found.settled}
    fates: dict[tuple[str, int | None], set[int]] = defaultdict(set)
    for name, digest in asked.items():
        capture = found.captures.get(name)
        if name in found.refused:
            fates["are refused", None].add(digest)
        elif name in found.redirects and not (capture and capture.digest == digest):
            fates[f"redirect to {found.redirects[name].partition('?')[0]}", None].add(digest)
        elif capture and capture.digest != digest:
            fates["have become one and the same page", capture.digest].add(digest)
    for (fate, _), digests in fates.items():
        if len(digests) > max(1, len(set(asked.values())) / 2):
            return f"most of its pages {fate}; {_ADVICE}"
    if remaining < _SMALLEST_BELIEVABLE_SHARE * len(before):
        return f"only {remaining:,} of its {len(before):,} pages would be left; {_ADVICE}"
    return ""


def _mostly_errors(start: Start, served: int, found: Findings) -> str:
    failed = sum(name in found.broken and start.covers(name) for name in found.unanswered)
    return f"{failed:,} of its {failed + served:,} pages gave errors" if failed > served else ""


def _count(
    earlier: Mapping[str, int], fresh: Mapping[str, int], chosen: Mapping[str, int], report: CrawlReport
) -> None:
    report.new = len(fresh.keys() - earlier.keys())
    report.unchanged = len(fresh.items() & earlier.items())
    report.changed = len(fresh) - report.new - report.unchanged
    report.kept = len(chosen.keys() - fresh.keys())
    report.removed = sorted(earlier.keys() - chosen.keys())
