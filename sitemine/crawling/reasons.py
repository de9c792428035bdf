from enum import StrEnum


class Reason(StrEnum):
    """Why a URL that was seen has not been fetched. These are the values of `skipped.reason`."""

    OUT_OF_SCOPE = "out-of-scope"
    EXCLUDED = "excluded"
    NOT_HTTP = "not-http"
    MALFORMED = "malformed"
    URL_TOO_LONG = "url-too-long"
    DUST_MEDIA = "dust-media"
    DUST_HOST = "dust-host"
    DUST_PARAMETER = "dust-parameter"
    NOFOLLOW = "nofollow"
    ROBOTS = "robots"
    ROBOTS_UNAVAILABLE = "robots-unavailable"
    PRIVATE_ADDRESS = "private-address"
    DEPTH_LIMIT = "depth-limit"
    MAX_PAGES = "max-pages"
    UNREACHABLE = "unreachable"
    TOO_LARGE = "too-large"
    DROPPED = "dropped"
    ERROR = "error"
    NOT_IMPORTED = "not-imported"


TRANSIENT = frozenset({Reason.UNREACHABLE, Reason.ROBOTS_UNAVAILABLE})
"""Reasons that a later attempt may cure."""

BY_RULE = frozenset(
    {Reason.OUT_OF_SCOPE, Reason.EXCLUDED, Reason.URL_TOO_LONG, Reason.DUST_MEDIA, Reason.DUST_HOST}
)
"""Reasons that follow from the URL and the settings alone."""
