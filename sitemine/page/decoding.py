"""From bytes to text, trusting the bytes over what is declared about them."""

import codecs
import re
from collections.abc import Iterator

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

_WESTERN = "cp1252"
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_MARKUP = re.compile(rb"<[^<>]*>")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_SAMPLE_BYTES = 200_000
_PUNCTUATION = "\xa0‘’“”„«»–—…•·©®™€£§°"
_CENTRAL_EUROPEAN = "ąćęłńóśźż áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž áéíóöőúüű ăâîşţ čćđšž"
# The accented letters of each language. In a tie the first code page wins.
_LATIN_ALPHABETS = {
    _WESTERN: "àâçèéêëîïôùûüœ äöüßé áéíñóúü¿¡ºª áàâãçéêíóôõúºª àèéìòù åäöæøé áðéíóúýþæö àçèéíïòóúü",
    "cp1250": _CENTRAL_EUROPEAN,
    "iso8859_2": _CENTRAL_EUROPEAN,
    "cp1254": "çğıöşüâi̇",
    "cp1257": "ąčęėįšųūž āčēģīķļņšūž",
}


def decode_html(body: bytes, content_type: str = "") -> tuple[str, str]:
    """The text of a page, and the encoding that gave it."""
    return _decode(body, _declared(body, content_type))


def decode_text(data: bytes) -> str:
    """The text of a file that declares no encoding, whichever program saved it."""
    return _decode(data, iter(()))[0]


def without_controls(text: str) -> str:
    """Drop control characters, except tab and line feed."""
    return text if text.isprintable() else _CONTROL.sub("", text)


def one_line(text: str) -> str:
    """Collapse white space, as a browser does."""
    return without_controls(" ".join(text.split()))


def _decode(data: bytes, declared: Iterator[str]) -> tuple[str, str]:
    encoding, mark = read_bom(data)
    if encoding and mark:
        return data[len(mark) :].decode(encoding, "replace"), encoding
    for encoding in _candidates(data, declared):
        try:
            return data.decode(encoding), encoding
        except (UnicodeError, LookupError):
            continue
    encoding = _detect(data)
    return data.decode(encoding, "replace"), encoding


def _candidates(data: bytes, declared: Iterator[str]) -> Iterator[str]:
    if data[1:8:2] == b"\0\0\0\0":
        yield "utf-16-le"
    elif data[0:8:2] == b"\0\0\0\0":
        yield "utf-16-be"
    if b"\x1b$" in data and data.isascii():
        yield "iso2022_jp"
    # Legacy text is almost never valid UTF-8 by chance, so valid UTF-8 beats any label.
    yield "utf-8"
    if not _is_damaged_utf8(data):
        yield from declared


def _declared(body: bytes, content_type: str) -> Iterator[str]:
    labels = (http_content_type_encoding(content_type), html_body_declared_encoding(body))
    names = [codecs.lookup(label).name for label in labels if label]
    yield from (name for name in names if name != _WESTERN and not name.startswith("utf"))
    # Servers and editors put a Western label on anything, and it decodes anything.
    if _WESTERN in names and _has_sparse_accents(body):
        yield _WESTERN


def _is_damaged_utf8(data: bytes) -> bool:
    text = data[:_SAMPLE_BYTES].decode("utf-8", "replace")
    broken = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    return sound > 2 * broken


def _has_sparse_accents(data: bytes) -> bool:
    """True of Latin scripts. In others, whole words are made of high bytes."""
    runs = _HIGH_RUN.findall(data[:_SAMPLE_BYTES].replace(b"\xa0", b" "))
    return sum(map(len, runs)) <= 2 * len(runs)


def _detect(data: bytes) -> str:
    if _is_damaged_utf8(data):
        return "utf-8"
    text = _MARKUP.sub(b" ", data)[:_SAMPLE_BYTES]
    if _has_sparse_accents(text):
        return max(_LATIN_ALPHABETS, key=lambda encoding: _fit(text, encoding))
    from charset_normalizer import from_bytes  # Slow to import, and rarely needed.

    best = from_bytes(text, preemptive_behaviour=False).best()
    return best.encoding if best else _WESTERN


def _fit(data: bytes, encoding: str) -> int:
    """How many of the non-ASCII characters one language that uses this code page accounts for.

    Statistical detectors need more than the few accents of a short page.
    """
    characters = b"".join(_HIGH_RUN.findall(data)).decode(encoding, "replace").lower()
    return max(
        sum(character in alphabet or character in _PUNCTUATION for character in characters)
        for alphabet in _LATIN_ALPHABETS[encoding].split()
    )
