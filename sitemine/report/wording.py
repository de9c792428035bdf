"""Codes and times, as a reader would say them."""

import re
from datetime import datetime

from sitemine.reasons import Reason

_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:]{8}Z")
_REASONS = {
    Reason.OUT_OF_SCOPE: "Outside the site",
    Reason.NOT_HTTP: "Mail, telephone, FTP and the like",
    Reason.MALFORMED: "Malformed address",
    Reason.DUST_MEDIA: "Images, sound and video",
    Reason.DUST_HOST: "Social and mail sites",
    Reason.DUST_PARAMETER: "Tracking parameters",
    Reason.ACTION: "Links that would change something",
    Reason.ROBOTS: "Blocked by robots.txt",
    Reason.ROBOTS_UNAVAILABLE: "No answer for robots.txt",
    Reason.NOFOLLOW: "Marked nofollow",
    Reason.MAX_PAGES: "Past the limit of pages",
    Reason.DEPTH_LIMIT: "Past the limit of depth",
    Reason.NEEDS_RENDER: "Only scripts can show it",
    Reason.STAND_IN: "Another page answered",
    Reason.SAMPLED: "More views of one listing",
    Reason.TRAP_SESSION: "A session in the address",
    Reason.TRAP_ENDLESS: "An endless run of pages",
    Reason.TRAP_PATH: "A path that keeps growing",
    Reason.URL_TOO_LONG: "Address too long",
}
REASONS = {r.value: _REASONS.get(r) or r.value.replace("-", " ").capitalize() for r in Reason}


def with_plain_times(text: str) -> str:
    def plain(match: re.Match[str]) -> str:
        time = datetime.fromisoformat(match[0])
        return f"{time.day} {time:%b %Y, %H:%M} UTC"

    return _TIME.sub(plain, text)
