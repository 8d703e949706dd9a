"""Spaces out the requests to one host."""

import asyncio
import time
from datetime import UTC
from email.utils import parsedate_to_datetime

_THROTTLED_DELAYS = (0.05, 10)  # the least and the most that 429s bring the delay to
_ANSWERS_TO_HALVE_THROTTLE = 20


class Pace:
    def __init__(self, delay: float) -> None:
        self.delay = delay
        self._throttle = 0.0
        self._last_request = self._paused_until = -float("inf")
        self._queue = asyncio.Lock()

    async def turn(self) -> None:
        async with self._queue:
            # A pause may begin, or grow, during the sleep.
            while (wait := self._next_turn() - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            self._last_request = time.monotonic()

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def slow_down(self) -> None:
        least, most = _THROTTLED_DELAYS
        if time.monotonic() >= self._paused_until:  # requests refused together count once
            self._throttle = min(max(2 * self._throttle, 2 * self.delay, least), most)

    def recover(self) -> None:
        self._throttle *= 0.5 ** (1 / _ANSWERS_TO_HALVE_THROTTLE)

    def _next_turn(self) -> float:
        return max(self._paused_until, self._last_request + max(self.delay, self._throttle))


def retry_after_seconds(header: str) -> float:
    """Retry-After is a number of seconds or a date. Anything else asks for no wait."""
    if header.strip().isdecimal():
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return 0
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time()
