"""`keywords` and `summarize` read the same prose from any kind of file, however it was saved."""

import pytest
from click.testing import CliRunner

from minisearch.cli import main
from tests.extract.pdfs import pdf
from tests.sites import page

PROSE = (
    "The harbour pilot guides each ferry past the lighthouse.\n"
    "In a storm the harbour pilot waits for the ferry at sea.\n"
    "Cargo cranes unload the ferry while the tide is high."
)
TITLE = "Port guide"
HTML = page(TITLE, f"<nav>Cookie settings</nav><p>{PROSE}</p><pre>sudo reboot</pre>")
MARKDOWN = f"# {TITLE}\n{PROSE.replace('lighthouse', '[lighthouse](light.md)')}\n\n```\nsudo reboot\n```\n"
FILES = {
    "page.html": HTML.encode(),
    "港口 guide.HTM": HTML.replace("<p>", "<P>").replace("\n", "\r\n").encode("utf-16"),
    "notes.md": MARKDOWN.encode(),
    "NOTES.MD": MARKDOWN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Paper 1.PDF": pdf(*PROSE.split("\n", 1), title=TITLE),
    "notes.TXT": f"{TITLE}\n\n{PROSE}".replace("\n", "\r\n").encode("utf-16"),
}


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("command", ["keywords", "summarize"])
@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_what_its_prose_does(tmp_path, command, name):
    (tmp_path / name).write_bytes(FILES[name])
    expected = run(command, TITLE + "\n\n" + PROSE.replace("\n", " ")).stdout
    assert "harbour pilot" in expected
    assert run(command, tmp_path / name).stdout == expected


@pytest.mark.parametrize(
    ("name", "data", "complaint"),
    [
        ("a.pdf", b"%PDF-1.4", "damaged PDF"),
        ("a.pdf", pdf(""), "no text layer"),
        ("a.docx", b"PK\0\0\0\1\0", "binary"),
    ],
    ids=["damaged", "scanned", "binary"],
)
def test_a_file_without_prose_says_why(tmp_path, name, data, complaint):
    (tmp_path / name).write_bytes(data)
    result = run("keywords", tmp_path / name)
    assert result.exit_code == 1
    assert complaint in result.stderr
