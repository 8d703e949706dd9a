"""`minisearch stats` and `minisearch check`."""

from collections.abc import Iterable
from pathlib import Path

import click

import minisearch
from minisearch.cli.common import index_option, json_option, print_json, print_text
from minisearch.messages import counted, printable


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
@click.option("--repair", is_flag=True, help="Derive damaged or outdated files again from the stored pages.")
@json_option
def check(index_path: Path, repair: bool, as_json: bool) -> None:
    """Check every file of an index for damage.

    Names each file that is missing, truncated or changed, and exits with status 1 if any remains so.

    \b
    Example:
      minisearch check --index minisearch-index
    """
    verdict = minisearch.check_index(index_path, repair)
    if as_json:
        print_json(
            {
                "ok": not verdict.damage,
                "files": verdict.files,
                "damage": _described(verdict.damage),
                "outdated": verdict.is_outdated,
                "rebuilt": verdict.was_rebuilt,
                "repaired": _described(verdict.repaired),
                "advice": verdict.advice,
            }
        )
    else:
        for path, problem in verdict.repaired + verdict.damage:
            print_text(printable(f"{path} {problem}."))
        if verdict.was_rebuilt:
            print_text("Derived the index again from its stored pages.")
        if verdict.damage:
            print_text(f"The index has {counted(len(verdict.damage), 'damaged file')}. {verdict.advice}")
        else:
            print_text(f"The index is whole: all {verdict.files} files are as they were written.")
            if verdict.is_outdated:
                print_text(f"Another version of minisearch or of its libraries built it. {verdict.advice}")
    if verdict.damage:
        raise SystemExit(1)


def _described(damage: Iterable[tuple[Path, str]]) -> list[dict[str, str]]:
    return [{"file": printable(str(path)), "problem": problem} for path, problem in damage]
