"""Keep crawled text as text in each format."""

import csv
import io
import json
import operator
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import quote

from sitemine.output.terminal import printable, printable_lines

_MARKDOWN = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|#(?=[#\s]{0,99}$)")
_BLOCK_MARK = re.compile(r"^(?:[-+#=]|\d+[.)](?=\s|$))")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def markdown_text(text: str) -> str:
    return markdown_line_start(markdown_inline(printable(text).strip()))


def markdown_inline(text: str) -> str:
    """Escape what is markup anywhere in a line."""
    return _MARKDOWN.sub(r"\\\g<0>", text)


def markdown_line_start(text: str) -> str:
    """Escape what would start a heading, a list or a rule."""
    return _BLOCK_MARK.sub(lambda mark: f"{mark[0][:-1]}\\{mark[0][-1]}", text)


def markdown_target(url: str) -> str:
    quoted = re.sub(r"[()<>\\\s|`]", lambda match: quote(match[0]), url)
    return re.sub(r"&(?=#?\w+;)", "&amp;", quoted)


def markdown_link(text: str, url: str | None) -> str:
    if url is None:
        return markdown_text(text)
    return f"[{markdown_text(text)}]({markdown_target(url)})"


def json_pieces(value: object) -> Iterator[str]:
    """A whole file. A function in the value is called for its part when that is written."""
    encoder = json.JSONEncoder(ensure_ascii=False, indent=2, default=operator.call)
    pieces = encoder.iterencode(value)
    while text := "".join(islice(pieces, 10_000)):
        yield _safe_json(text)
    yield "\n"


def json_line(value: object) -> str:
    return _safe_json(json.dumps(value, ensure_ascii=False))


def _safe_json(text: str) -> str:
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def csv_row(values: Sequence[object]) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerow(map(_cell, values))
    return output.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = printable_lines(value)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text
