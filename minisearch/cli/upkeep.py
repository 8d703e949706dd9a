"""`minisearch stats` and `minisearch check`."""

from pathlib import Path

import click

import minisearch
from minisearch.cli.common import counted, index_option, json_option, print_json, print_text, printable


@click.command()
@index_option
@json_option
def stats(index_path: Path, as_json: bool) -> None:
    """Show what an index holds, and its size.

    \b
    Example:
      minisearch stats --index minisearch-index
    """
    found = minisearch.index_stats(index_path)
    if as_json:
        print_json(found)
        return
    languages = (f"{name or 'unknown'} ({count:,})" for name, count in found.languages.items())
    rows = [
        ("Pages", f"{found.pages:,}"),
        ("Terms", f"{found.terms:,}"),
        ("Links", f"{found.links:,}"),
        ("Languages", ", ".join(languages)),
        *(("" if number else "Sources", source) for number, source in enumerate(found.sources)),
        ("Format", f"{found.format}, generation {found.generation}"),
        ("Size", _size(found.bytes)),
        *((f"  {part}", _size(size)) for part, size in found.bytes_by_part.items()),
        *([("Crawl archives", _size(found.crawl_bytes))] if found.crawl_bytes else []),
    ]
    width = max(len(label) for label, _ in rows)
    print_text("\n".join(f"{label:{width}}  {printable(value)}" for label, value in rows))


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:.1f} kB"


@click.command()
@index_option
@json_option
def check(index_path: Path, as_json: bool) -> None:
    """Check every file of an index for damage.

    Names each file that is missing, truncated or changed, and exits with status 1 if there is any.

    \b
    Example:
      minisearch check --index minisearch-index
    """
    verdict = minisearch.check_index(index_path)
    if as_json:
        damage = [{"file": printable(str(path)), "problem": problem} for path, problem in verdict.damage]
        print_json({"ok": not damage, "files": verdict.files, "damage": damage, "advice": verdict.advice})
    elif verdict.damage:
        print_text("\n".join(printable(f"{path} {problem}.") for path, problem in verdict.damage))
        print_text(f"The index has {counted(len(verdict.damage), 'damaged file')}. {verdict.advice}")
    else:
        print_text(f"The index is whole: all {verdict.files} files are as they were written.")
    if verdict.damage:
        raise SystemExit(1)
