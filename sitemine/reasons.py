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
    ACTION = "action"
    ADMIN_AREA = "admin-area"
    NOT_LISTED = "not-listed"
    NEEDS_RENDER = "needs-render"
    NOFOLLOW = "nofollow"
    ROBOTS = "robots"
    ROBOTS_UNAVAILABLE = "robots-unavailable"
    PRIVATE_ADDRESS = "private-address"
    DEPTH_LIMIT = "depth-limit"
    MAX_PAGES = "max-pages"
    UNREACHABLE = "unreachable"
    PROXY_FAILED = "proxy-failed"
    LOCKED_OUT = "locked-out"
    CHALLENGE = "challenge"
    STAND_IN = "stand-in"
    TOO_SLOW = "too-slow"
    TOO_LARGE = "too-large"
    TOO_DEEP = "too-deep"
    TOO_MANY_LINKS = "too-many-links"
    TOO_MANY_ELEMENTS = "too-many-elements"
    TRAP_SESSION = "trap-session"
    TRAP_ENDLESS = "trap-endless"
    TRAP_PATH = "trap-path"
    SAMPLED = "sampled"
    DROPPED = "dropped"
    FILTERED = "filtered"
    ERROR = "error"
    NOT_IMPORTED = "not-imported"
    NOT_REQUESTED = "not-requested"


TRANSIENT = frozenset(
    {Reason.UNREACHABLE, Reason.TOO_SLOW, Reason.ROBOTS_UNAVAILABLE, Reason.CHALLENGE}
    | {Reason.PROXY_FAILED}
)
"""Reasons that a later attempt may cure."""

DISCARDED = frozenset({Reason.DROPPED, Reason.ERROR})
"""Reasons of URLs that were requested and not stored. They count against `--max-pages`."""

UNREACHED = frozenset(Reason) - {
    *(Reason.OUT_OF_SCOPE, Reason.NOT_HTTP, Reason.MALFORMED),
    *(Reason.DUST_MEDIA, Reason.DUST_HOST, Reason.DUST_PARAMETER),
}
"""Reasons under which a page may be there all the same."""

UNCHECKED = frozenset({Reason.OUT_OF_SCOPE, Reason.DUST_MEDIA, Reason.NOT_LISTED})
"""What `audit --external` asks for."""

TRANSIENT_STATUSES = frozenset({408, 429, 500, 502, 503, 504, *range(520, 531)})
"""Statuses that tell of the server's trouble, and say nothing about the page."""

UNREACHED_STATUSES = TRANSIENT_STATUSES | {401, 403}
"""Statuses under which a page may be there all the same."""

BY_RULE = frozenset(
    {Reason.OUT_OF_SCOPE, Reason.EXCLUDED, Reason.URL_TOO_LONG, Reason.DUST_MEDIA, Reason.DUST_HOST}
    | {Reason.ADMIN_AREA}
)
"""Reasons that follow from the URL and the settings alone."""
