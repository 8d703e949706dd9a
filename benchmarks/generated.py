"""A seeded site of any size: pages of about 5 KB of text, with headings, a menu, a footer and 20 links.

Words follow Zipf's law, with a steeper tail that has no end, so the vocabulary keeps growing. Half of the
links in the text go to neighbours and half to popular pages. Half quote their target's title, and the
others have words of their own.
"""

import uuid
from collections.abc import Iterator
from pathlib import Path

import numpy as np

HOST = "https://generated.example"
_PAGES_IN_FOLDER = 1000
_COMMON_WORDS = 30_000  # where the exponent turns from 1 to 2
_SYLLABLES = b"ba ce di fo gu ha je ki lo mu na pe qi ro su ta ve wi xo zu".split()
_ENDINGS = np.frombuffer(b"\0\0\0s\0\0ed\0ing", np.uint8).reshape(4, 3)
_MOST_SYLLABLES = 6
_MENU = ("Home", "News", "Guides", "Reference", "Community", "About")
_SECTIONS, _LINKS_IN_TEXT = 4, 14
_WORDS_BESIDE_LINK = (10, 42)


def _spellings(ranks: np.ndarray) -> np.ndarray:
    """A row for each word, padded with NULs and ended by a space. Rarer words are longer."""
    rows = np.zeros((len(ranks), 2 * _MOST_SYLLABLES + 4), np.uint8)
    syllables = np.frombuffer(b"".join(_SYLLABLES), np.uint8).reshape(-1, 2)
    inflected = ranks > _COMMON_WORDS // 10
    left = np.where(inflected, ranks // len(_ENDINGS), ranks)
    rows[:, -4:-1], rows[:, -1] = _ENDINGS[ranks % len(_ENDINGS) * inflected], ord(" ")
    for place in range(0, 2 * _MOST_SYLLABLES, 2):
        rows[:, place : place + 2] = syllables[left % len(syllables)] * (left > 0)[:, None]
        left = left // len(syllables)
    return rows


_COMMON = _spellings(np.arange(4 * _COMMON_WORDS))


def _phrases(chance: np.random.Generator, count: int, fewest: int, most: int) -> list[bytes]:
    ends = np.cumsum(chance.integers(fewest, most + 1, count))
    head = np.log(_COMMON_WORDS)
    draws = chance.random(ends[-1]) * (head + 1)
    ranks, in_tail = np.exp(draws).astype(np.int64), np.flatnonzero(draws > head)
    ranks[in_tail] = _COMMON_WORDS / np.maximum(head + 1 - draws[in_tail], 1e-12)
    rows, rare = _COMMON.take(ranks, axis=0, mode="clip"), np.flatnonzero(ranks >= len(_COMMON))
    rows[rare] = _spellings(ranks[rare])
    rows[ends - 1, -1] = ord("\n")
    return rows.tobytes().translate(None, b"\0").split(b"\n")[:-1]


def _layout() -> bytes:
    menu = "".join(f'<li><a href="/part0/page{at}.html">{name}</a></li>' for at, name in enumerate(_MENU))
    paragraphs = ['<p>%s <a href="../part%d/page%d.html">%s</a>, %s.</p>\n'] * _LINKS_IN_TEXT
    for section in range(_SECTIONS):
        paragraphs[section * _LINKS_IN_TEXT // _SECTIONS] = (
            f'<h2 id="section-{section}">%s</h2>\n{paragraphs[-1]}'
        )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>%s | Generated</title>\n'
        '<link rel="stylesheet" href="/site.css"><script src="/site.js" defer></script></head>\n'
        f'<body><div class="top"><ul>{menu}</ul></div>\n<div class="body"><h1>%s</h1>\n{"".join(paragraphs)}'
        '</div><div class="bottom">Every word of this site was drawn at random.</div></body></html>\n'
    ).encode()


def pages(count: int, seed: int) -> Iterator[tuple[str, bytes]]:
    """Each page's path and HTML."""
    chance, layout = np.random.default_rng(seed), _layout()
    titles, popular = _phrases(chance, count, 2, 6), chance.permutation(count)
    opens_section = {section * _LINKS_IN_TEXT // _SECTIONS for section in range(_SECTIONS)}
    for first in range(0, count, _PAGES_IN_FOLDER):
        numbers = np.arange(first, min(first + _PAGES_IN_FOLDER, count))
        shape = len(numbers), _LINKS_IN_TEXT
        near = (numbers[:, None] + chance.integers(-500, 500, shape)) % count
        far = popular[(count ** chance.random(shape)).astype(np.int64) - 1]
        targets = np.where(chance.random(shape) < 0.5, near, far).tolist()
        quotes = (chance.random(shape) < 0.5).tolist()
        prose = iter(_phrases(chance, 2 * near.size, *_WORDS_BESIDE_LINK))
        labels = iter(_phrases(chance, near.size + _SECTIONS * len(numbers), 1, 4))
        for number, own_targets, own_quotes in zip(numbers.tolist(), targets, quotes, strict=True):
            fillings: list[object] = [titles[number]] * 2
            for place, target in enumerate(own_targets):
                if place in opens_section:
                    fillings.append(next(labels))
                wording = titles[target] if own_quotes[place] else next(labels)
                fillings += next(prose), target // _PAGES_IN_FOLDER, target, wording, next(prose)
            yield f"part{number // _PAGES_IN_FOLDER}/page{number}.html", layout % tuple(fillings)


def write_folder(folder: Path, count: int, seed: int) -> None:
    for number, (path, html) in enumerate(pages(count, seed)):
        if number % _PAGES_IN_FOLDER == 0:
            (folder / path).parent.mkdir(parents=True)
        (folder / path).write_bytes(html)


def write_warc(archive: Path, count: int, seed: int) -> None:
    with archive.open("wb", buffering=1 << 20) as file:
        for number, (path, html) in enumerate(pages(count, seed)):
            response = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n" + html
            header = (
                f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: <{uuid.UUID(int=number).urn}>\r\n"
                f"WARC-Date: 2026-01-01T00:00:00Z\r\nWARC-Target-URI: {HOST}/{path}\r\n"
                f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(response)}\r\n\r\n"
            )
            file.write(header.encode() + response + b"\r\n\r\n")
