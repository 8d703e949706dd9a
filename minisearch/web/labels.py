"""The page's wording, in the visitor's language."""

import tomllib

import flask

from minisearch.bundled import TEMPLATES
from minisearch.errors import UsageError
from minisearch.web.parameters import arguments

LABELS: dict[str, dict[str, str]] = tomllib.loads((TEMPLATES / "labels.toml").read_text(encoding="utf-8"))


def chosen_language() -> str:
    """The one that the address names, if any."""
    language = arguments().get("hl", "")
    if language and language not in LABELS:
        raise UsageError(f"Bad parameter hl: expected {' or '.join(LABELS)}.")
    return language


def browser_language() -> str:
    wanted = (tag.lower().partition("-")[0] for tag in flask.request.accept_languages.values())
    return next((language for language in wanted if language in LABELS), "en")
