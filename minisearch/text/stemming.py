"""Which Snowball stemmer a page's language gets."""

import re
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

_FRENCH = _NUMBERS["fr"]
_FRENCH_ACCENTS = {"ee": "ée", "ees": "ées"}
_FRENCH_ENDING = re.compile(f"(?<=...)({'|'.join(_FRENCH_ACCENTS)})$")


def stemmer_number(language_tag: str) -> int:
    return _NUMBERS.get(language_tag.partition("-")[0], 0)


class _Stemmers(threading.local):
    """A Snowball stemmer keeps state, so each thread has its own."""

    def __init__(self) -> None:
        self.by_number = [Stemmer.Stemmer(language, maxCacheSize=0) for language in LANGUAGES]


_stemmers = _Stemmers()


def stem(word: str, stemmer: int) -> str:
    if stemmer == _FRENCH:  # words arrive without accents, and these endings are only known with them
        word = _FRENCH_ENDING.sub(lambda ending: _FRENCH_ACCENTS[ending[0]], word)
    stemmed: str = _stemmers.by_number[stemmer].stemWord(word)
    return stemmed
