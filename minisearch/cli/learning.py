"""`minisearch learn` and `minisearch label`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from minisearch.cli.common import json_option, print_json, print_text
from minisearch.cli.text_input import TextInput, text_input
from minisearch.messages import counted, printable

if TYPE_CHECKING:
    from minisearch.keywords.learning.indexer import Scored, TermWords

_TERMS_SHOWN = 5
_FILE = click.Path(path_type=Path)

_model_option = click.option(
    "--model",
    "model_path",
    type=_FILE,
    default=Path("minisearch-model.json"),
    show_default=True,
    metavar="FILE",
    help="The model's file.",
)


@click.command()
@click.argument("files", nargs=-1, type=_FILE)
@_model_option
@click.option(
    "--field",
    metavar="NAME",
    help="The list of each record's terms.  [default: terms, controlled, labels, tags or keywords]",
)
@click.option("--vocabulary", type=_FILE, metavar="FILE", help="More terms that may be given, one a line.")
@click.option("--dictionary", type=_FILE, metavar="FILE", help="A jieba user dictionary.")
@click.option("--language", default="en", show_default=True, metavar="TAG", help="For stemming.")
@click.option(
    "--show",
    multiple=True,
    metavar="TERM",
    help=f"A term whose words to show. Repeatable.  [default: the {_TERMS_SHOWN} commonest]",
)
@click.option("--all", "show_all", is_flag=True, help="Show every term's words.")
@click.option("-k", default=8, show_default=True, type=click.IntRange(min=0), help="How many words to show.")
@json_option
def learn(
    files: tuple[Path, ...],
    model_path: Path,
    show: tuple[str, ...],
    show_all: bool,
    k: int,
    as_json: bool,
    **training: Any,
) -> None:
    """Learn which words promote and weaken each controlled term.

    FILES are JSON Lines with `title`, `text` and a list of terms. With none, show the saved model.

    \b
    Example:
      minisearch learn abstracts.jsonl --field controlled
      minisearch learn --show "robust control"
    """
    from minisearch.keywords.learning.indexer import Indexer

    if files:
        _train(files, model_path, **training)
    elif not model_path.exists():
        raise click.UsageError(f"Give the files to learn from. There is no model at {model_path} to show.")
    indexer = Indexer.load(model_path)
    terms = indexer.terms if show_all else show or indexer.terms[:_TERMS_SHOWN]
    shown = [indexer.words(term, k) for term in terms]
    if as_json:
        print_json([_words_as_json(words) for words in shown])
    else:
        print_text("\n\n".join(map(_words_as_text, shown)))


class _LabelCommand(click.Command):
    """A JSON Lines file is many documents, where `text_input` would read it as one."""

    def invoke(self, context: click.Context) -> Any:
        from minisearch.sources.records import SUFFIXES

        given = context.params
        is_one_text = given["page_id"] is not None or given["format_name"] is not None
        if is_one_text or not (given["source"] or "").lower().endswith(SUFFIXES):
            return super().invoke(context)
        return _label_records(Path(given["source"]), given["model_path"], given["k"], given["as_json"])


@click.command(cls=_LabelCommand)
@text_input
@_model_option
@click.option("-k", type=click.IntRange(min=0), help="How many terms.  [default: those likely enough]")
@json_option
def label(given: TextInput, model_path: Path, k: int | None, as_json: bool) -> None:
    """Give controlled terms to a text, a file or a page.

    With none, read standard input. Each record of a JSON Lines file is labelled by itself.

    \b
    Example:
      minisearch label "A controller that stays stable under uncertainty"
      minisearch label new.jsonl --json
    """
    from minisearch.keywords.learning.indexer import Indexer

    labels = Indexer.load(model_path).label(given.text, k)
    if as_json:
        print_json(_scored_as_json(labels, "term", "probability"))
    elif labels:
        print_text("\n".join(_label_lines(labels)))


def _train(
    files: tuple[Path, ...],
    model_path: Path,
    field: str | None,
    vocabulary: Path | None,
    dictionary: Path | None,
    language: str,
) -> None:
    from minisearch.keywords.learning.examples import read_examples
    from minisearch.keywords.learning.indexer import Indexer
    from minisearch.keywords.learning.model_file import check_writable
    from minisearch.settings import read_text

    check_writable(model_path)
    examples = [example for path in files for example in read_examples(path, field)]
    click.echo(f"Learning from {counted(len(examples), 'document')}.", err=True)
    indexer = Indexer.train(
        [example.text for example in examples],
        [example.terms for example in examples],
        vocabulary=read_text(vocabulary).splitlines() if vocabulary else (),
        language=language,
        dictionary=dictionary or (),
    )
    indexer.save(model_path)
    click.echo(f"Saved {counted(len(indexer.terms), 'term')} in {model_path}.", err=True)


def _label_records(path: Path, model_path: Path, k: int | None, as_json: bool) -> None:
    from minisearch.keywords.learning.examples import read_documents
    from minisearch.keywords.learning.indexer import Indexer

    indexer, documents = Indexer.load(model_path), list(read_documents(path))
    labelled = zip(documents, indexer.label_all((each.text for each in documents), k), strict=True)
    if as_json:
        print_json(
            [
                {"id": each.id, "terms": _scored_as_json(labels, "term", "probability")}
                for each, labels in labelled
            ]
        )
    else:
        blocks = ("\n  ".join([printable(each.id), *_label_lines(labels)]) for each, labels in labelled)
        print_text("\n".join(blocks))


def _label_lines(labels: "Scored") -> list[str]:
    return [f"{probability:.3f}  {printable(term)}" for term, probability in labels]


def _scored_as_json(scored: "Scored", *keys: str) -> list[dict[str, object]]:
    return [dict(zip(keys, pair, strict=True)) for pair in scored]


def _words_as_json(words: "TermWords") -> dict[str, object]:
    return words._asdict() | {
        "promoting": _scored_as_json(words.promoting, "word", "weight"),
        "weakening": _scored_as_json(words.weakening, "word", "weight"),
    }


def _words_as_text(words: "TermWords") -> str:
    lines = [f"{click.style(printable(words.term), bold=True)} ({counted(words.examples, 'document')})"]
    for heading, scored in (("promoted by", words.promoting), ("weakened by", words.weakening)):
        if scored:
            listed = ", ".join(f"{printable(word)} {weight:+.2f}" for word, weight in scored)
            lines.append(f"  {heading}  {listed}")
    return "\n".join(lines)
