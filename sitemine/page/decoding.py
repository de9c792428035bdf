"""From bytes to text. Nothing second-guesses a label, so a correct one gives the right text."""

import re

from w3lib.encoding import html_encoding, html_to_unicode, to_unicode

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def decode_html(body: bytes, content_type: str = "", url: str | None = None) -> tuple[str, str]:
    """The text of a response as a browser reads it, and the encoding that gave it.

    The URL's top-level domain helps to guess the encoding of a page that names none.
    """
    encoding, text = html_to_unicode(content_type, body, url=url)
    return text, encoding


def decode_as(data: bytes, encoding: str) -> str:
    """The text of bytes whose encoding is known, without a byte order mark."""
    return to_unicode(data, encoding).removeprefix("\ufeff")


def file_encoding(data: bytes) -> str:
    """The encoding of a user's file. Markup in it is data, so a `<meta charset>` must not count."""
    return html_encoding(None, data.replace(b"<", b" "))


def decode_text(data: bytes) -> str:
    """The text of a file that is not HTML, whichever program saved it."""
    return decode_as(data, file_encoding(data))


def without_controls(text: str) -> str:
    """Drop control characters, except tab and line feed."""
    return text if text.isprintable() else _CONTROL.sub("", text)


def one_line(text: str) -> str:
    """Collapse white space, as a browser does."""
    # The space is the only white space that is printable.
    if text.isprintable() and "  " not in text:
        return text.strip()
    line = " ".join(text.split())
    return line if line.isprintable() else _CONTROL.sub("", line)
