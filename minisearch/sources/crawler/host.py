"""A polite visitor to one origin: it keeps the pace, backs off, and knows when to give up."""

import asyncio
import contextlib

from minisearch.sources.crawler.fetching import Fetcher, Request
from minisearch.sources.crawler.options import Options
from minisearch.sources.crawler.pacing import Pace, retry_after_seconds
from minisearch.sources.crawler.response import REDIRECTS, CutOffError, FetchError, Response
from minisearch.sources.crawler.robots import ROBOTS_BYTES, ROBOTS_REDIRECTS, Robots
from minisearch.sources.crawler.scope import is_same_site

_BUSY = (429, 503)  # these speak for the whole host, not for one page


class Host:
    def __init__(self, origin: str, fetcher: Fetcher, options: Options) -> None:
        self.origin = origin
        self.failure = ""  # why it is sent no more requests
        self._fetcher, self._limits = fetcher, options.limits
        self._pace = Pace(options.delay)
        self._robots: Robots | None = None
        self._robots_lock = asyncio.Lock()
        self._last_served: Request | None = None
        self._failures_in_a_row = 0

    async def robots(self) -> Robots:
        async with self._robots_lock:
            if self._robots is None:
                try:
                    self._robots = await self._read_robots()
                except FetchError as error:  # unreachable rules forbid everything
                    self._robots, self.failure = Robots(), f"robots.txt could not be read ({error})"
                if self._robots.delay > self._limits.longest_wait_seconds:
                    self.failure = f"robots.txt asks for {self._robots.delay:g} s between requests"
                self._pace.delay = max(self._pace.delay, self._robots.delay)
        return self._robots

    async def get(self, request: Request) -> Response:
        """Raises FetchError for whatever may pass, which includes 429 and 5xx."""
        try:
            response = await self._get_with_retries(request)
        except FetchError as error:
            self._failures_in_a_row += 1
            if self._failures_in_a_row == self._limits.failures_in_a_row:
                await self._give_up_if_down(error)
            raise
        self._failures_in_a_row = 0
        if response.status in (200, 304):
            self._last_served = request
        return response

    async def _read_robots(self) -> Robots:
        address = f"{self.origin}/robots.txt"
        for _ in range(ROBOTS_REDIRECTS + 1):
            response = await self.get(Request(address, opening_bytes=ROBOTS_BYTES))
            target = response.header("Location")
            if response.status not in REDIRECTS or not target or not is_same_site(address, target):
                return Robots(response.body)
            address = target
        return Robots()

    async def _get_with_retries(self, request: Request) -> Response:
        for attempt in range(self._limits.attempts):
            wait = self._limits.back_off_seconds * 2**attempt
            try:
                response, retry_after = await self._get_once(request)
            except FetchError as error:
                if self.failure or isinstance(error, CutOffError):
                    raise
                cause = str(error)
            else:
                if response.status < 500 and response.status not in (408, 429):
                    self._pace.recover()
                    return response
                cause = f"HTTP {response.status}"
                if response.status in _BUSY or retry_after:
                    self._stand_back(response.status, max(wait, retry_after_seconds(retry_after)))
            if attempt + 1 < self._limits.attempts:
                await asyncio.sleep(wait)
        raise FetchError(cause)

    async def _get_once(self, request: Request) -> tuple[Response, str]:
        if not self.failure:
            await self._pace.turn()
        if self.failure:
            raise FetchError(self.failure)
        return await self._fetcher.fetch(request)

    def _stand_back(self, status: int, seconds: float) -> None:
        if seconds > self._limits.longest_wait_seconds:
            self.failure = f"HTTP {status}, asking for a wait of {seconds:.0f} s"
            return
        if status == 429:
            self._pace.slow_down()
        self._pace.pause(seconds)

    async def _give_up_if_down(self, cause: FetchError) -> None:
        """A run of broken pages is not a broken host if the last good one is still served."""
        if self._last_served:
            with contextlib.suppress(FetchError):
                await self._get_with_retries(self._last_served)
                self._failures_in_a_row = 0
                return
        self.failure = self.failure or f"it stopped answering ({cause})"
