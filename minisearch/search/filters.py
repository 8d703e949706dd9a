"""The pages that `site:`, `folder:`, `path:` and `lang:` allow."""

import numpy as np

from minisearch.index.catalogue import Catalogue
from minisearch.kernel import Array
from minisearch.search.paths import under_path
from minisearch.search.syntax import Filter


def allowed_by(catalogue: Catalogue, wanted: Filter) -> Array:
    value = wanted.value.lower()
    if wanted.name == "path":
        return under_path(catalogue, value.lstrip("/").rstrip("*"))
    if wanted.name == "site":
        value, _, path = value.rpartition("://")[2].partition("/")
        if path:
            allowed: Array = allowed_by(catalogue, Filter("site", value))
            return allowed & allowed_by(catalogue, Filter("path", path))
    facet = catalogue.facets[wanted.name]
    by_value = np.array([_allows(wanted.name, value, other.lower()) for other in facet.values])
    return np.full(len(facet.numbers), by_value[0]) if len(by_value) == 1 else by_value.take(facet.numbers)


def _allows(name: str, wanted: str, value: str) -> bool:
    if name == "site":
        return any(f".{host}".endswith(f".{wanted}") for host in (value, value.partition(":")[0]))
    if name == "lang":
        return f"{value}-".startswith(f"{wanted.replace('_', '-')}-")
    return f"/{wanted.strip('/')}/" in f"/{value}/"
