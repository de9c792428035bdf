"""Take secrets out of what is stored, and put them back into an address that is requested."""

import re
import zlib
from collections.abc import Iterable
from functools import lru_cache, partial
from string import punctuation
from typing import NamedTuple
from urllib.parse import quote, unquote

from sitemine.urls.secrets import REDACTED, is_secret_name

_MARK = REDACTED.encode()
# In an address the mark goes on with which secret it was, and how that was spelled.
_IN_ADDRESS = re.compile(rf"{REDACTED}([0-9a-f]{{8}})([012])")
_AS_GIVEN, _DECODED, _ESCAPED = "012"
_BEFORE_IN_ADDRESS = re.compile(rb"[\w=/.~-]")
_TOKEN = re.compile(r"(?!/|https?[:%])\S{10,}")
_RANDOM_RUN = re.compile(r"[A-Za-z]\d+[A-Za-z]|\d[A-Za-z]+\d|(?=.*\d)[A-Za-z\d]{16}|[A-Za-z]{24}")
_NO_WORD = re.compile(r"\d|[a-z][A-Z]|.{16}")
_SHORTEST_PASSWORD = 8
_SECRET_TAG = re.compile(
    rb"""<meta\b(?=[^<>]{0,2000}\b(?:name|http-equiv|property)\s*=\s*["']?[\w:.-]*"""
    rb"""(?:set-cookie|token|session|[cx]srf|secret))[^<>]{1,4000}>""",
    re.I,
)
_CONTENT = re.compile(rb"""(\bcontent\s*=\s*)(?:"[^"]*"|'[^']*'|[^\s>]+)""", re.I)


class Secret(NamedTuple):
    """A value that may be secret. Its `name` stays the same when the site renews it."""

    name: str
    value: str
    is_password: bool = False
    parameter: str = ""
    """The parameter of a seed that held it. After that name it is secret, however it looks."""

    @property
    def could_be_text(self) -> bool:
        """True of a word, a page's slug or a short value, which a page may have for itself."""
        value = self.value.strip('"')
        if self.is_password:
            return len(value) < _SHORTEST_PASSWORD or value.isalpha()
        sign = _NO_WORD if is_secret_name(self.name) else _RANDOM_RUN
        return not (_TOKEN.fullmatch(value) and sign.search(value))

    def mark(self, spelling: str = _AS_GIVEN) -> str:
        """What stands for it in an address."""
        return f"{REDACTED}{zlib.crc32(self.name.encode(errors='replace')):08x}{spelling}"


def redact(data: bytes, secrets: Iterable[Secret]) -> bytes:
    data = _SECRET_TAG.sub(lambda tag: _CONTENT.sub(rb'\1"%s"' % _MARK, tag[0]), data)
    for secret in sorted(secrets, key=lambda secret: -len(secret.value)):
        if secret.parameter or not secret.could_be_text:
            data = _pattern(secret).sub(partial(_replacement, secret), data)
    return data


def restore(url: str, secrets: Iterable[Secret]) -> str | None:
    """The address as the site wrote it. None if it holds a secret that is not among these."""
    values = {secret.mark("")[len(REDACTED) :]: secret.value.strip('"') for secret in secrets}

    def spelled(mark: re.Match[str]) -> str:
        if (value := values.get(mark[1])) is None:
            return mark[0]
        text = value if mark[2] == _AS_GIVEN else unquote(value)
        return quote(text, safe="" if mark[2] == _ESCAPED else punctuation.replace("#", ""))

    restored = _IN_ADDRESS.sub(spelled, url)
    return None if REDACTED in restored else restored


def _replacement(secret: Secret, match: re.Match[bytes]) -> bytes:
    before, after = match.string[match.start() - 1 : match.start()], match.end()
    if not (_BEFORE_IN_ADDRESS.match(before) or match.string.startswith(b"/", after)):
        return _MARK
    is_as_given = match[0] == secret.value.strip('"').encode(errors="replace")
    spelling = _AS_GIVEN if is_as_given else _ESCAPED if b"%" in match[0] else _DECODED
    return secret.mark(spelling).encode()


@lru_cache(maxsize=1024)
def _pattern(secret: Secret) -> re.Pattern[bytes]:
    """The value as HTML, JSON or an address may write it."""
    value = secret.value if secret.is_password else unquote(secret.value.strip('"'))
    pattern = b"".join(map(_spellings, value))
    if secret.could_be_text:
        name = re.escape(secret.parameter.encode())
        return re.compile(rb"(?<=[?&;]%s=)%s(?![\w%%])" % (name, pattern))
    # A site's password is often its own name, which its addresses hold.
    return re.compile(rb"(?<![\w/.-])%s(?![\w/-])" % pattern if secret.is_password else pattern)


def _spellings(character: str) -> bytes:
    plain = character.encode(errors="replace")
    if plain.isalnum():
        return plain
    escaped = b"".join(b"%%(?:25)?%02x" % byte for byte in plain)
    others = rb"(?i:%s|&#?\w{2,8};|\\u%04x)" % (escaped, ord(character))
    return rb"(?:%s|\\?%s%s)" % (others, re.escape(plain), rb"|\+" * (character == " "))
