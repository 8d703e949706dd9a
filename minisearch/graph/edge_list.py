"""Reads an edge list: a link to a line, as source, target and an optional weight."""

import ast
import csv
import gzip
import io
import json
import logging
import math
import os
import zlib
from array import array
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np

from minisearch.errors import SourceError, UsageError
from minisearch.graph.edge_layout import Layout, Line, LineError, cells_of, content_lines, layout_of
from minisearch.graph.links import graph_of
from minisearch.graph.named import NamedGraph
from minisearch.graph.surfer import first_bad_weight
from minisearch.kernel import Array
from minisearch.page import MAX_PAGE_BYTES

MAX_INFLATION = 100  # of a large file, which is read whole

_OPENING_LINES = 50
_SHAPES = bytes.maketrans(b"\t\n,;|23456789", b"     11111111")

_Links = tuple[list[str], Array, Array]  # the names, each link's two ends in turn, and the weights


def read_edge_list(
    path: str | os.PathLike[str],
    *,
    weight: str | None = "weight",
    header: bool | None = None,
    separator: str | None = None,
) -> NamedGraph:
    """The header and separator are recognised unless given. Names are text, and repeated links add up."""
    if separator is not None and len(separator) != 1:
        raise UsageError(f"The separator must be one character, not {separator!r}.")
    try:
        names, ends, weights = _read_links(_utf8_content(Path(path)), weight, header, separator)
    except LineError as error:
        raise SourceError(f"{path}, line {error.args[0]}: {error.args[1]}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SourceError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from error
    except (OSError, EOFError, zlib.error, csv.Error) as error:
        raise SourceError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
    return NamedGraph(graph_of(len(names), ends[::2], ends[1::2], weights), names)


def _utf8_content(path: Path) -> bytes:
    content = _inflated(path) if path.suffix.lower() == ".gz" else path.read_bytes()
    return content.decode(json.detect_encoding(content)).replace("\r\n", "\n").replace("\r", "\n").encode()


def _inflated(path: Path) -> bytes:
    most, pieces = max(MAX_PAGE_BYTES, MAX_INFLATION * path.stat().st_size), []
    with gzip.open(path) as file:
        while piece := file.read(1 << 20):
            pieces.append(piece)
            if file.tell() > most:
                raise SourceError(f"{path} inflates over {MAX_INFLATION} times. Unpack it first.")
    return b"".join(pieces)


def _lines(content: bytes) -> Iterable[Line]:
    return content_lines(io.TextIOWrapper(io.BytesIO(content), "utf-8"))


def _read_links(content: bytes, weight: str | None, header: bool | None, separator: str | None) -> _Links:
    opening = list(islice(_lines(content), _OPENING_LINES))
    layout = layout_of(opening, separator, header, weight) if opening else Layout(" ", 0)
    if body := opening[layout.heading_lines :]:
        numbered = _numbered_links(content.split(b"\n", body[0][0] - 1)[-1], layout)
        if numbered:
            return numbered
    names, ends, weights = _named_links(islice(_lines(content), layout.heading_lines, None), layout)
    if header is None and not layout.heading_lines and len(ends) > 4 and ends[2:].min() > ends[1] > 0:
        notice = "Read line %d as a link, though no other has %r or %r. If it is a header, give --header."
        logging.getLogger("minisearch").warning(notice, opening[0][0], *names[:2])
    return names, ends, weights


def _named_links(lines: Iterable[Line], layout: Layout) -> _Links:
    numbers: dict[str, int] = {}
    ends, weights = array("i"), array("d")
    separator, _, width, source, target, weight = layout
    last_end = max(source, target)
    for number, line in lines:
        cells = cells_of(line, separator)
        if len(cells) <= last_end or not cells[source] or not cells[target] or any(cells[width:]):
            expected = "a source, a target and at most a weight" if width == 3 else f"{width} columns"
            raise LineError(number, f"expected {expected}, not {line.strip()[:60]!r}")
        if '"' in line and line.count('"') % 2:
            raise LineError(number, "a quotation mark is not closed")
        ends.append(numbers.setdefault(cells[source], len(numbers)))
        ends.append(numbers.setdefault(cells[target], len(numbers)))
        weights.append(1.0 if weight is None or weight >= len(cells) else _weight(cells[weight], number))
    return list(numbers), np.asarray(ends), np.asarray(weights)


def _weight(cell: str, line_number: int) -> float:
    try:
        weight = float(ast.literal_eval(cell).get("weight", 1) if cell.startswith("{") else cell or 1)
    except (ValueError, TypeError, SyntaxError, AttributeError):
        weight = math.nan
    if not 0 <= weight < math.inf:
        problem = "is negative" if weight < 0 else "is not a number like 2 or 0.5"
        raise LineError(line_number, f"the weight {cell[:60]!r} {problem}")
    return weight


def _numbered_links(body: bytes, layout: Layout) -> _Links | None:
    """The quick way, for the large files whose pages are plain numbers. None if anything is unusual."""
    shapes = b" " + body.translate(_SHAPES)
    # 007 and 7 are different names.
    if shapes.translate(None, b" 01.") or b" 00" in shapes or b" 01" in shapes:
        return None
    width = len(cells_of(io.BytesIO(body).readline().decode(), layout.separator))
    if (layout.source, layout.target) != (0, 1) or not 2 <= width <= min(3, layout.width):
        return None
    columns = np.dtype([("ends", np.int64, 2), ("weight", np.float64, (width - 2,))])
    try:
        table = np.loadtxt(io.BytesIO(body), columns, delimiter=layout.separator.strip(" ") or None, ndmin=1)
    except ValueError:
        return None
    weights = table["weight"].ravel() if width == 3 and layout.weight == 2 else np.ones(len(table))
    return (
        (*_in_order_of_mention(table["ends"].ravel()), weights) if first_bad_weight(weights) is None else None
    )


def _in_order_of_mention(ends: Array) -> tuple[list[str], Array]:
    if ends.max() < 2 * len(ends):  # small enough to index a table, which is quicker than sorting
        labels = np.arange(ends.max() + 1)
    else:
        labels, ends = np.unique(ends, return_inverse=True)
    first_mentions = np.full(len(labels), len(ends))
    np.minimum.at(first_mentions, ends, np.arange(len(ends)))
    mentioned = ends[np.sort(first_mentions[first_mentions < len(ends)])]
    numbers = np.zeros(len(labels), np.int32)
    numbers[mentioned] = np.arange(len(mentioned))
    return list(map(str, labels[mentioned].tolist())), numbers[ends]
