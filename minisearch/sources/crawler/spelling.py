"""One spelling for each address, so that trackers and sessions do not multiply pages."""

import re
from urllib.parse import unquote

_USER_AND_PASSWORD = re.compile(r"^(https?://)[^/]*@")
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|/\(S\(\w{24}\)\)", re.IGNORECASE)
_NOISE_PARAMETER = re.compile(
    r"""(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|[gd]clid|[gw]braid|fbclid|msclkid|yclid|twclid
    |igshid|srsltid|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi|spm
    |jsessionid|phpsessid|aspsessionid\w*|sess(?:ion)?[_-]?id|cfid|cftoken|oscsid|zenid)(?:=|$)
    |(?:sid|session)=(?!\d+$)  # a plain number may well name a story or a conference session
    """,
    re.IGNORECASE | re.VERBOSE,
)


def without_credentials(address: str) -> str:
    return _USER_AND_PASSWORD.sub(r"\1", address)


def tidy(address: str) -> str:
    """An absolute address without credentials, tracking parameters or session ids."""
    path, _, query = without_credentials(address).partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair and not _NOISE_PARAMETER.match(pair))
    return _PATH_SESSION.sub("", path) + (f"?{kept}" if kept else "")


def identity(address: str) -> str:
    """What addresses share when they differ only in escapes or in the order of their parameters."""
    path, _, query = address.partition("?")
    return unquote(path, errors="backslashreplace") + "?" + "&".join(sorted(query.split("&")))


def origin_of(address: str) -> str:
    return address[: address.index("/", len("https://"))]
