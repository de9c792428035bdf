"""Pass over a malformed header line, as browsers do. aiohttp would refuse the whole response.

This leans on one private name of aiohttp, and a test guards that.
"""

import re
from functools import partial
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler

LARGEST_HEAD = 256 * 1024
"""What browsers take. A long Content-Security-Policy is enough to pass aiohttp's 8 kB."""

_END_OF_HEAD = re.compile(rb"\n\r?\n")
_FIELD = re.compile(rb"([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)", re.S)
_INTERIM = re.compile(rb"HTTP/\S+ 1\d\d")


class LenientConnector(aiohttp.TCPConnector):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # aiohttp has no public way to choose the protocol's class.
        self._factory = partial(_LenientProtocol, loop=self._loop)  # type: ignore[assignment]


class _LenientProtocol(ResponseHandler):
    _head: bytes | None = None
    """What has come of the status line and the headers. None once they have been passed on."""

    def set_response_params(self, **options: Any) -> None:
        self._head = b""
        super().set_response_params(**options)

    def data_received(self, data: bytes) -> None:
        while self._head is not None and data:
            self._head += data
            if not (end := _END_OF_HEAD.search(self._head)):
                if len(self._head) > LARGEST_HEAD:
                    data, self._head = self._head, None
                    break
                return
            head, data = self._head[: end.start()], self._head[end.end() :]
            self._head = b"" if _INTERIM.match(head) else None
            super().data_received(_repaired(head))
            if not data:
                return
        super().data_received(data)


def _repaired(head: bytes) -> bytes:
    status, *lines = re.sub(rb"\r?\n[ \t]+", b" ", head.lstrip()).splitlines() or [b""]
    fields = [(f[1], f[2].strip()) for line in lines if (f := _FIELD.fullmatch(line))]
    lengths = [value for name, value in fields if name.lower() == b"content-length"]
    fields = [field for field in fields if field[0].lower() != b"content-length"]
    # By RFC 9112, section 6.3, chunking overrides a length, and one that is repeated counts once.
    if all(name.lower() != b"transfer-encoding" for name, _ in fields):
        fields += [(b"Content-Length", n.strip()) for value in lengths for n in value.split(b",")]
    kept = dict.fromkeys(b"%s: %s" % field for field in fields)
    return b"\r\n".join([status, *kept, b"", b""])
