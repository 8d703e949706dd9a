"""Follows links, redirects and sitemaps from the start addresses, and notes what it finds."""

import asyncio
from collections import deque
from collections.abc import Iterable, Sequence

from minisearch.errors import PageError
from minisearch.extract.addresses import resolve
from minisearch.sources.crawler import records, traps
from minisearch.sources.crawler.archive import Archive, Capture
from minisearch.sources.crawler.fetching import Fetcher, Request
from minisearch.sources.crawler.findings import Findings
from minisearch.sources.crawler.frontier import Frontier, Lead
from minisearch.sources.crawler.host import Host
from minisearch.sources.crawler.links import read_exits
from minisearch.sources.crawler.options import Options
from minisearch.sources.crawler.report import BrokenLink
from minisearch.sources.crawler.response import REDIRECTS, CutOffError, FetchError, Response
from minisearch.sources.crawler.scope import Scope, Start
from minisearch.sources.crawler.sitemaps import SITEMAP_BYTES, read_sitemap
from minisearch.sources.crawler.spelling import identity, origin_of, tidy
from minisearch.sources.source import Progress

_GONE = (404, 410)
_FORBIDDEN = "disallowed by robots.txt"
_PAGES_BETWEEN_PROGRESS = 5


class Walk:
    def __init__(
        self,
        starts: Sequence[Start],
        options: Options,
        fetcher: Fetcher,
        archive: Archive,
        progress: Progress,
    ) -> None:
        self._starts, self._options, self._fetcher = starts, options, fetcher
        self._archive, self._progress = archive, progress
        self._scope = Scope(starts, options.include, options.exclude)
        self._frontier, self._repetition, self._found = Frontier(), traps.Repetition(), Findings()
        self._hosts: dict[str, Host] = {}
        self._offered: set[str] = set()  # most links have been seen before, and need no second look
        self._pages = 0
        self._may_have_missed_pages = self._is_rechecking = False

    async def run(self) -> Findings:
        for start in self._starts:
            self._frontier.add(Lead(start.address, start=start))
        await self._drain(deepest=0)  # settles each start's origin, which is where its sitemaps are
        if self._options.max_depth != 0:
            await self._read_sitemaps()
        await self._drain()
        await self._recheck_unlinked_pages()
        self._found.reached_page_limit = self._frontier.has_leads()
        self._found.down = {origin: host.failure for origin, host in self._hosts.items() if host.failure}
        for address in self._found.captures.keys() & self._found.skipped.keys():
            del self._found.skipped[address]  # another way led there
        return self._found

    def _host(self, origin: str) -> Host:
        if origin not in self._hosts:
            self._hosts[origin] = Host(origin, self._fetcher, self._options)
        return self._hosts[origin]

    async def _drain(self, deepest: float = float("inf")) -> None:
        while self._pages < self._options.max_pages and (level := self._frontier.take_level(deepest)):
            await asyncio.gather(
                *(
                    self._work(self._host(origin), leads)
                    for origin, leads in level.items()
                    for _ in range(min(len(leads), self._options.limits.connections))
                )
            )
            for origin, leads in level.items():
                if not self._host(origin).failure:
                    self._frontier.put_back(leads)

    async def _work(self, host: Host, leads: deque[Lead]) -> None:
        robots = await host.robots()
        while leads and not host.failure and self._pages < self._options.max_pages:
            lead = leads.popleft()
            if not robots.allows(lead.address):
                self._found.skipped[lead.address] = _FORBIDDEN
                self._found.settled.add(lead.address)
                continue
            self._pages += 1  # before the request, so that those under way cannot pass the limit together
            if not await self._visit(host, lead):
                self._pages -= 1
            elif len(self._found.captures) % _PAGES_BETWEEN_PROGRESS == 1:
                self._progress("Crawling", self._pages, len(self._frontier))

    async def _visit(self, host: Host, lead: Lead) -> bool:
        """Returns whether the address is a page."""
        earlier = self._archive.earlier.get(lead.address)
        if resumed := self._archive.resumed.get(lead.address):
            response = resumed.response()
            self._found.captures[lead.address] = resumed
        else:
            before = earlier.response() if earlier else None
            try:
                response = await _fetch_page(host, lead.address, before)
            except FetchError as error:
                self._note_unanswered(lead, error, before)
                return False
            if not self._keep(lead, response, earlier if response == before else None):
                self._found.settled.add(lead.address)
                return False
        self._found.settled.add(lead.address)
        self._follow(lead, response)
        return response.status == 200

    def _note_unanswered(self, lead: Lead, error: FetchError, before: Response | None) -> None:
        self._found.unanswered.add(lead.address)
        if isinstance(error, CutOffError):
            self._found.skipped[lead.address] = f"cut off: {error}"
        else:
            self._note_broken(lead, str(error))
        if before:
            self._follow(lead, before)  # the pages behind it are no less there
        else:
            self._may_have_missed_pages = True

    def _note_broken(self, lead: Lead, reason: str) -> None:
        self._found.broken[lead.address] = BrokenLink(lead.address, reason, lead.referrer)

    def _keep(self, lead: Lead, response: Response, same: Capture | None) -> bool:
        """Journal a page or a redirect, and report anything else."""
        if response.body or (response.status in REDIRECTS and response.header("Location")):
            packed = same.packed() if same else records.pack(lead.address, response)
            self._found.captures[lead.address] = self._archive.append(response, packed)
            return True
        if response.status < 300:
            self._found.skipped[lead.address] = "not a page or document"
        else:
            self._note_broken(lead, f"HTTP {response.status}")
            if response.status not in _GONE:
                self._found.refused.add(lead.address)
        return False

    def _follow(self, lead: Lead, response: Response) -> None:
        if response.status in REDIRECTS:
            self._redirect(lead, response.header("Location"))
            return
        if self._is_rechecking:
            return
        try:
            exits = read_exits(lead.address, response)
        except PageError:
            return  # the build reads it too, and reports it
        if exits.refresh and exits.refresh != lead.address:
            self._redirect(lead, exits.refresh)
        for address in exits.unfollowed:
            if address not in self._frontier:
                self._found.skipped.setdefault(
                    address, self._scope.refusal(address) or "linked with nofollow"
                )
        leads = self._new_leads(exits.links, lead.depth + 1, lead.address)
        if leads and self._repetition.is_endless(lead.address, exits.text):
            self._found.skipped.update((each.address, traps.REPETITIVE) for each in leads)
            self._offered.difference_update(exits.links)  # a real page may link to them too
        else:
            for each in leads:
                self._frontier.add(each)

    def _redirect(self, lead: Lead, target: str) -> None:
        self._found.redirects[lead.address] = target
        has_moved = lead.start is not None and self._scope.follow_move(lead.start, target)
        target, via = self._scope.secured(target), (*lead.via, lead.address)
        onward = Lead(target, lead.depth, lead.referrer, via, lead.start)
        if target in via or len(via) > self._options.limits.redirects:
            self._note_broken(lead._replace(address=via[0]), "redirects without end")
        elif has_moved or self._admits(onward):
            self._frontier.add(onward)

    def _new_leads(self, addresses: Iterable[str], depth: int, referrer: str) -> list[Lead]:
        unseen = [address for address in addresses if address not in self._offered]
        self._offered.update(unseen)
        leads = (Lead(self._scope.secured(address), depth, referrer) for address in unseen)
        return [lead for lead in leads if self._admits(lead)]

    def _admits(self, lead: Lead) -> bool:
        if lead.address in self._frontier:
            return False
        reason = self._scope.refusal(lead.address) or traps.address_trap(lead.address, lead.depth)
        if not reason and self._options.max_depth is not None and lead.depth > self._options.max_depth:
            reason, self._may_have_missed_pages = "deeper than --max-depth", True
        if reason:
            self._found.skipped[lead.address] = reason
        return not reason

    async def _read_sitemaps(self) -> None:
        waiting: deque[Lead] = deque()
        for start in self._starts:
            robots_address = f"{start.origin}/robots.txt"
            named = (await self._host(start.origin).robots()).sitemaps
            waiting += _sitemap_leads(named, robots_address)
            waiting += (Lead(f"{start.origin}{folder}sitemap.xml") for folder in (start.folder, "/"))
        asked: set[str] = set()
        while waiting:
            lead = waiting.popleft()
            lead = lead._replace(address=self._scope.secured(lead.address))
            if not self._scope.has_origin_of(lead.address):
                self._found.skipped[lead.address] = "a sitemap on another host"
            elif len(asked) >= self._options.limits.sitemaps and lead.address not in asked:
                self._found.skipped[lead.address] = f"beyond the first {len(asked):,} sitemaps"
            elif lead.address not in asked:
                asked.add(lead.address)
                waiting += await self._read_sitemap(lead)

    async def _read_sitemap(self, lead: Lead) -> list[Lead]:
        """Queue its pages, and return the sitemaps that it names. One with no referrer is only a guess."""
        host = self._host(origin_of(lead.address))
        if not (await host.robots()).allows(lead.address) or host.failure:
            return []
        try:
            response = await host.get(Request(lead.address, opening_bytes=SITEMAP_BYTES))
        except FetchError as error:
            self._note_broken(lead, str(error))
            self._may_have_missed_pages = True
            return []
        if target := response.header("Location"):
            return [lead._replace(address=target)]
        sitemap = read_sitemap(response.body)
        if lead.referrer and (sitemap.is_damaged or response.status != 200):
            self._note_broken(lead, "a damaged sitemap" if sitemap.is_damaged else f"HTTP {response.status}")
            self._may_have_missed_pages = True
        pages = (each.address for each in _sitemap_leads(sitemap.pages, lead.address))
        for each in self._new_leads(pages, 1, lead.address):
            self._frontier.add(each)
        return _sitemap_leads(sitemap.sitemaps, lead.address)

    async def _recheck_unlinked_pages(self) -> None:
        """A page that nothing links to any more is dropped, unless the lack of links is itself in doubt."""
        earlier = [address for address, each in self._archive.earlier.items() if each.digest is not None]
        if self._may_have_missed_pages or 2 * self._pages <= len(earlier):
            self._is_rechecking = True
            for address in earlier:
                if not self._scope.refusal(address):
                    self._frontier.add(Lead(address))
            await self._drain()


async def _fetch_page(host: Host, address: str, before: Response | None) -> Response:
    conditions = before.conditions() if before else {}
    response = await host.get(Request(address, conditions))
    target = response.header("Location")
    # Some servers insist on a session id or on their own spelling. It is still the same page.
    if target and target != address and identity(tidy(target)) == identity(address):
        response = await host.get(Request(target, conditions))
    if target := response.header("Location"):
        return response._replace(headers=(("Location", tidy(target)),))
    return before.confirmed_by(response) if before and response.status == 304 else response


def _sitemap_leads(hrefs: Iterable[str], referrer: str) -> list[Lead]:
    return [Lead(tidy(address), referrer=referrer) for href in hrefs if (address := resolve(referrer, href))]
