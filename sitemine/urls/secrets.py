"""How a secret is known by its name, and what stands for it in a stored page."""

import re

REDACTED = "0000redacted0000"
"""It looks like a session id, so that the dust rules still take it off a link."""

_SECRET_NAME = re.compile(
    "cookie|auth(?!or(?!iz))|token|secret|key|sess|sid$|nonce|[cx]srf|signature|jwt|passw|bypass",
    re.I,
)


def is_secret_name(name: str) -> bool:
    """Whether the name of a header, a cookie or a parameter suggests that its value is secret."""
    return _SECRET_NAME.search(name) is not None


def without_secrets(url: str) -> str | None:
    """The URL less the parameters that held a secret. None if its path held one."""
    if REDACTED not in url:
        return url
    path, _, query = url.partition("?")
    kept = "&".join(pair for pair in query.split("&") if REDACTED not in pair)
    return None if REDACTED in path else f"{path}?{kept}".removesuffix("?")
