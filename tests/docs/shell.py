"""Runs a shell example in bash, with `minisearch` answered by this process: starting one takes too long."""

import os
import shutil
import subprocess

from click.testing import CliRunner

from minisearch.cli import main

_PRELUDE = r"""
set -eo pipefail
ask() {
    cat > "$TALK/stdin"
    printf '%s\0' "$@" > "$TALK/arguments"
    echo >&"$ASKING"
    read -r <&"$ANSWERING"
    cat "$TALK/stdout"
}
"""
_ORDINARY = ("cat", "tr")  # nothing else is on the path, so no example can reach another machine


def run_minisearch(arguments, stdin):
    result = CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, (arguments, result.stderr)
    assert result.output.strip() or arguments[0] in ("serve", "demo"), arguments
    return result.stdout_bytes


def run_script(script, talk, programs):
    """`programs` maps a name to a function of arguments and input. `talk` is a folder for passing them."""
    (questions, asking), (answering, answers) = os.pipe(), os.pipe()
    environment = os.environ | {"TALK": str(talk), "ASKING": str(asking), "ANSWERING": str(answering)}
    functions = [f'{name}() {{ ask {name} "$@"; }}' for name in programs]
    functions += [f'{name}() {{ {shutil.which(name)} "$@"; }}' for name in _ORDINARY]
    whole = "\n".join([_PRELUDE, *functions, "PATH=/nowhere", script])
    command, ends = ["bash", "-c", whole], (asking, answering)
    with subprocess.Popen(command, env=environment, pass_fds=ends, stdin=subprocess.DEVNULL) as bash:
        os.close(asking)
        os.close(answering)
        with open(questions, "rb") as asked, open(answers, "wb", buffering=0) as answered:  # noqa: PTH123
            for _ in asked:
                name, *arguments = (talk / "arguments").read_text("utf-8").split("\0")[:-1]
                (talk / "stdout").write_bytes(programs[name](arguments, (talk / "stdin").read_bytes()))
                answered.write(b"\n")
    assert bash.returncode == 0, script
