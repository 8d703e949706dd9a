"""Which Snowball stemmer a page's language gets."""

import threading

import Stemmer

ENGLISH = "en"
# An index numbers stemmers by their place here. Other languages borrow English, which suits the Latin
# words inside Chinese text and leaves other scripts alone.
LANGUAGES = (
    *(ENGLISH, "ar", "ca", "da", "de", "el", "eo", "es", "et", "eu", "fi", "fr", "ga", "hi", "hu", "hy"),
    *("id", "it", "lt", "ne", "nl", "no", "pt", "ro", "ru", "sr", "sv", "ta", "tr", "yi", "cs", "fa", "pl"),
)
_NUMBERS = {language: number for number, language in enumerate(LANGUAGES)}
_NUMBERS |= {"nb": _NUMBERS["no"], "nn": _NUMBERS["no"]}


def stemmer_number(language_tag: str) -> int:
    return _NUMBERS.get(language_tag.partition("-")[0], 0)


class _Stemmers(threading.local):
    """A Snowball stemmer keeps state, so each thread has its own."""

    def __init__(self) -> None:
        self.by_number = [Stemmer.Stemmer(language, maxCacheSize=0) for language in LANGUAGES]


_stemmers = _Stemmers()


def stem(word: str, stemmer: int) -> str:
    stemmed: str = _stemmers.by_number[stemmer].stemWord(word)
    return stemmed
