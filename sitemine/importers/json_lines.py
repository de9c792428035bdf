"""JSON Lines: on each line `url`, with `html`, or with `title` and `text`."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Any, BinaryIO, cast

from sitemine.importers.importer import Importer, Sample
from sitemine.items import Fetched
from sitemine.page.decoding import file_encoding
from sitemine.urls.identity import is_web, normalise, resolve
from sitemine.user_files.files import Warn, name_lines, not_text, opened

_LAST_COMMA = re.compile(r",\s*}$")
_NEXT_RECORD = re.compile(r'\n(?={)|},\s*(?={\s*")')
_SAMPLE_BYTES = 4 << 20


class _BadRecordError(Exception):
    """Says what is wrong with a line, in words that follow "line 3"."""


def read_json_lines(path: Path, base: str | None, *, warn: Warn, largest: int) -> Iterator[Fetched]:
    problems: defaultdict[str, list[int]] = defaultdict(list)
    with opened(path) as file:
        for number, record in _records(_lines(path, file)):
            try:
                fetched = _as_fetched(record, base)
            except _BadRecordError as problem:
                problems[str(problem)].append(number)
            else:
                yield (
                    fetched
                    if len(fetched.body) <= largest
                    else Fetched(url=fetched.url, too_large=True)
                )
    for problem_text, numbers in problems.items():
        warn(f"{path}: skipped {name_lines(numbers)}: {problem_text}.")


def _records(texts: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """Each value with its line number; None for a line that is not JSON."""
    lines = ((number, line) for number, line in enumerate(texts, 1) if line)
    for number, line in lines:
        if line.startswith("[") or line == "{":
            # An array, or objects spread over several lines: what "save as JSON" gives.
            yield from _spread_records([(number, line), *lines])
            return
        yield number, _parse(line)


def _spread_records(lines: list[tuple[int, str]]) -> Iterator[tuple[int, Any]]:
    decoder = json.JSONDecoder(strict=False)
    text = "\n".join(line for _, line in lines)
    position = counted_to = line_index = 0
    while position < len(text):
        if text[position] in "[], \t\n":
            position += 1
            continue
        line_index += text.count("\n", counted_to, position)
        counted_to = position
        try:
            record, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            following = _NEXT_RECORD.search(text, position)
            record, position = None, following.end() if following else len(text)
        yield lines[line_index][0], record


def _lines(path: Path, file: io.BufferedIOBase) -> Iterator[str]:
    # A whole number of lines, so that no character is cut in two.
    encoding = file_encoding(file.read(_SAMPLE_BYTES) + file.readline())
    file.seek(0)
    with io.TextIOWrapper(cast(BinaryIO, file), encoding) as lines:
        try:
            yield from (line.strip("\ufeff\x1a\x1e \t\r\n") for line in lines)
        except UnicodeDecodeError:
            raise not_text(path) from None


def _parse(line: str) -> Any:
    try:
        return json.loads(_LAST_COMMA.sub("}", line.removesuffix(",")), strict=False)
    except (ValueError, RecursionError):
        return None


def _as_fetched(record: Any, base: str | None) -> Fetched:
    if not isinstance(record, dict):
        raise _BadRecordError("not a JSON object")
    fields = {str(name).strip().lower(): value for name, value in record.items()}
    address = _text(fields.get("url")).strip()
    if not address:
        raise _BadRecordError('no "url"')
    url = resolve(base, address) if base else normalise(address)
    if not url or not is_web(url):
        raise _BadRecordError(
            '"url" is not an http or https address (--base-url completes relative ones)'
        )
    html = _text(fields.get("html")) or _as_html(fields)
    headers = {"content-type": ["text/html; charset=utf-8"]}
    return Fetched(url=url, headers=headers, body=html.encode("utf-8", "replace"))


def _as_html(fields: dict[str, Any]) -> str:
    title, text = _text(fields.get("title")), _text(fields.get("text"))
    if fields.keys().isdisjoint(("html", "title", "text")):
        raise _BadRecordError('no "html", "title" or "text"')
    tags = "".join(
        f'<meta name="{name}" content="{escape(content)}">'
        for name in ("description", "keywords")
        if (content := _text(fields.get(name), ", "))
    )
    text = text.replace("\r\n", "\n")
    # Where blank lines part the paragraphs, single line breaks only wrap them.
    paragraphs = text.split("\n\n" if "\n\n" in text.strip() else "\n")
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    lang = escape(_text(fields.get("lang")))
    return f'<html lang="{lang}"><head><title>{escape(title)}</title>{tags}</head><body>{body}'


def _text(value: Any, joint: str = "\n") -> str:
    if isinstance(value, list):
        return joint.join(part for part in value if isinstance(part, str))
    return "" if value is None or isinstance(value, dict) else str(value)


def _recognises(sample: Sample) -> bool:
    is_named_so = sample.path.suffix.lower() in (".jsonl", ".ndjson", ".json", ".jl")
    return is_named_so or sample.text.startswith(("{", "[", "\x1e"))


def _read(
    paths: Sequence[Path], base: str | None, *, warn: Warn, largest: int
) -> Iterator[Fetched]:
    for path in paths:
        yield from read_json_lines(path, base, warn=warn, largest=largest)


IMPORTER = Importer(label="JSON Lines", recognises=_recognises, read=_read)
