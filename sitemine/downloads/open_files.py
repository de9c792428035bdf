"""Live within this machine's limit on open files."""

import errno
import os
import socket
import sys
from contextlib import suppress

from scrapy.settings import BaseSettings

_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
_SITES_WITHOUT_LIMIT = 64
# macOS refuses a higher one.
_WANTED = 10_240
_FOR_THE_REST = 32
# Its lock, a connection in use, an idle one and a name lookup.
_FOR_EACH_SITE = 4


def room_for_sites(settings: BaseSettings) -> int:
    """One for each of CONCURRENT_REQUESTS, or fewer if the limit cannot be raised far enough."""
    wanted = settings.getint("CONCURRENT_REQUESTS") or _SITES_WITHOUT_LIMIT
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    highest = _WANTED if hard == resource.RLIM_INFINITY else min(hard, _WANTED)
    if soft == resource.RLIM_INFINITY:
        return wanted
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, highest), hard))
        soft = max(soft, highest)
    return max(1, min(wanted, (soft - _FOR_THE_REST) // _FOR_EACH_SITE))


def local_shortage(error: OSError) -> str | None:
    """What this machine has run out of, if that is why a connection failed."""
    if error.errno in _SHORTAGES:
        return os.strerror(error.errno)
    try:
        # A name lookup that has no file to use says only that the name is unknown.
        socket.socket().close()
    except OSError as failure:
        return failure.strerror
    return None
