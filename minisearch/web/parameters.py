"""What a request may ask for. These records both check the parameters and describe them in OpenAPI."""

from typing import Annotated, TypeVar

import flask
import msgspec
from msgspec import Meta

from minisearch.errors import UsageError
from minisearch.ranking.scorers import SCORERS, named_scorer
from minisearch.search.searcher import MAX_LINK_WEIGHT, MAX_QUERY_CHARACTERS

MAX_OFFSET = 10_000  # lower than the library's, as any visitor may ask

Query = Annotated[str, Meta(max_length=MAX_QUERY_CHARACTERS, description="The query.")]
Count = Annotated[int, Meta(ge=0, le=100, description="How many to return.")]
FacetValue = Annotated[str, Meta(description="Only pages with this value of the facet.")]
ScorerName = Annotated[str, Meta(description=f"{', '.join(SCORERS)}, or a TF-IDF scheme such as lnc.ltc.")]
LinkWeight = Annotated[float, Meta(ge=0, le=MAX_LINK_WEIGHT, description="0 ranks by text alone.")]


class Search(msgspec.Struct, frozen=True):
    q: Query
    k: Count = 10
    offset: Annotated[int, Meta(ge=0, le=MAX_OFFSET, description="How many hits to pass over first.")] = 0
    scorer: ScorerName | None = None
    link_weight: LinkWeight | None = None
    site: FacetValue = ""
    folder: FacetValue = ""
    lang: FacetValue = ""
    correct: Annotated[bool, Meta(description="Replace words that no page has.")] = True
    explain: Annotated[bool, Meta(description="Add the parts that each score adds up from.")] = False
    facets: Annotated[bool, Meta(description="Count the matches by site, folder and language.")] = False
    sections: Annotated[int, Meta(ge=1, le=10, description="The most sections to give of each hit.")] = 1

    def __post_init__(self) -> None:
        try:
            named_scorer(self.scorer or "bm25f")
        except UsageError:
            expected = f"one of {', '.join(SCORERS)}, or a TF-IDF scheme"
            raise ValueError(f"expected {expected} - at `$.scorer`") from None  # as msgspec says it

    @property
    def within(self) -> dict[str, str]:
        chosen = {"site": self.site, "folder": self.folder, "lang": self.lang}
        return {facet: value for facet, value in chosen.items() if value}


class Suggest(msgspec.Struct, frozen=True):
    q: Query
    k: Count = 8


class Read(msgspec.Struct, frozen=True):
    id: Annotated[str, Meta(description="A hit's id.")]
    q: Query = ""


Parameters = TypeVar("Parameters", bound=msgspec.Struct)


def read_parameters(kind: type[Parameters], **defaults: str) -> Parameters:
    """Those of the current request. An empty one, as forms send, counts as left out, unless it is `q`."""
    given = {name: value for name, value in arguments().items() if value or name == "q"}
    try:
        return msgspec.convert(defaults | given, kind, strict=False)
    except msgspec.ValidationError as error:
        fault, _, name = str(error).replace("`", "").replace(" | null", "").partition(" - at $.")
        if not name:
            raise UsageError(f"The parameter {fault.split()[-1]} is missing.") from error
        raise UsageError(f"Bad parameter {name}: {fault.removesuffix(', got str').lower()}.") from error


def arguments() -> dict[str, str]:
    try:
        return flask.request.args.to_dict()
    except UnicodeDecodeError as error:
        raise UsageError("The parameters are not UTF-8.") from error
