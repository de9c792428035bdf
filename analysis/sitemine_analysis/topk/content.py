"""Turn the chosen lines into items: a clean name, and attributes under inferred column names."""

import re
from collections import Counter
from collections.abc import Sequence

from sitemine_analysis.text.sentences import split_sentences
from sitemine_analysis.topk.candidates import GENERIC, Candidate, body_end
from sitemine_analysis.topk.lines import Line
from sitemine_analysis.topk.markup import Entry, absolute
from sitemine_analysis.topk.model import Item

_PAIR = re.compile(r"([^\W\d][^:：.!?]{1,28})[:：]\s*(.*)")
_PAIR_BREAK = re.compile(r"\s[|•·]\s")
_NAME_END = re.compile(r"\s[-–—]\s|:\s|—")
_SHARP = re.compile(r"\b[A-G]#$")
_BULLET = re.compile(r"^[^\w\"“‘'$£€(\[¿¡#@«「.]+")
_YEAR_AFTER = re.compile(r"(.+?)\s*\(((?:18|19|20)\d\d)\)")
_LONGEST_NAME = 120
_LONGEST_DESCRIPTION = 300


def read_entries(candidate: Candidate, lines: Sequence[Line], url: str | None) -> list[Entry]:
    """In page order."""
    chosen = candidate.lines
    ends = [
        body_end(line, after, lines)
        for line, after in zip(chosen, [*chosen[1:], None], strict=True)
    ]
    # The last item is no longer than the others, whatever follows it.
    longest = max(
        (end - line.index for line, end in zip(chosen[:-1], ends, strict=False)), default=1
    )
    ends[-1] = min(ends[-1], chosen[-1].index + longest)
    bold = sum(bool(line.bold) for line in chosen) >= 0.6 * len(chosen)
    linked = sum(bool(line.link) for line in chosen) >= 0.8 * len(chosen)
    entries = []
    for line, end in zip(chosen, ends, strict=True):
        label = line.label if candidate.numbers or line.text[0] == "#" else line.text
        name, rest = _split_name(line, _BULLET.sub("", label) or label, bold=bold, linked=linked)
        entries.append(Entry(name, _attributes(line, rest, lines[line.index + 1 : end], url)))
    return _with_years_apart(entries)


def as_items(
    entries: Sequence[Entry], ranks: Sequence[int]
) -> tuple[tuple[str, ...], tuple[Item, ...]]:
    """The columns that enough items have, and the items in order of rank."""
    used = Counter(column for entry in entries for column in entry.attributes)
    standard = ("description", "link", "image")
    columns = [
        name for name, count in used.items() if name not in standard and count >= len(entries) / 2
    ]
    columns += [name for name in standard if name in used]
    items = (
        Item(
            rank=rank, name=name, attributes={c: attributes[c] for c in columns if c in attributes}
        )
        for (name, attributes), rank in zip(entries, ranks, strict=True)
    )
    return tuple(columns), tuple(sorted(items, key=lambda item: item.rank))


def _split_name(line: Line, label: str, *, bold: bool, linked: bool) -> tuple[str, str]:
    """The name, and the rest of its line."""
    name = label
    if line.level == 7:
        lead = line.bold if bold and _is_name(line.bold, label) else line.link if linked else ""
        if lead and lead in label:
            name = label[: label.index(lead) + len(lead)]
        elif (end := _NAME_END.search(label, 2, 70)) and len(label) > 50:
            name = label[: end.start()]
    if len(name) > _LONGEST_NAME and line.level == 7:
        name = split_sentences(name)[0]
        name = name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME].rsplit(" ", 1)[0]
    return _trimmed(name) or label, label[len(name) :].lstrip(" :,;.–—-")


def _trimmed(name: str) -> str:
    """A final "#" is a permalink, but for the one in "C#"."""
    end = len(name.rstrip(" :,;–—-#¶"))
    return name[: end + 1] if _SHARP.search(name[: end + 1]) else name[:end]


def _is_name(bold: str, label: str) -> bool:
    """True of "K2" and "R", and false of a number or a drop capital."""
    is_word = label.startswith(bold) and not label[len(bold) :][:1].isalnum()
    return len(bold) > 2 or (is_word and bold[:1].isalpha() and bold not in ("A", "I"))


def _attributes(line: Line, rest: str, body: Sequence[Line], url: str | None) -> dict[str, str]:
    texts = [rest, *(part.text for part in body if not part.furniture)]
    attributes: dict[str, str] = {}
    prose = []
    for text, following in zip(texts, [*texts[1:], ""], strict=True):
        pairs = [_PAIR.fullmatch(part) for part in _PAIR_BREAK.split(text)]
        for pair in filter(None, pairs):
            if value := pair[2] or following:
                attributes.setdefault(pair[1].strip(), _shortened(value))
        if (
            not pairs[0]
            and not GENERIC.match(text)
            and (len(text) > 40 or text is rest or text.endswith("."))
        ):
            prose.append(text)
    link = next(filter(None, (absolute(url, part.href) for part in (line, *body[:3]))), "")
    image = next(filter(None, (absolute(url, part.image) for part in (line, *body))), "")
    found = {"description": _shortened(next(filter(None, prose), "")), "link": link, "image": image}
    return attributes | {name: value for name, value in found.items() if value}


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_DESCRIPTION:
        return text
    kept = ""
    for sentence in split_sentences(text[: 2 * _LONGEST_DESCRIPTION]):
        if len(kept) + len(sentence) > _LONGEST_DESCRIPTION:
            break
        kept += f"{sentence} "
    return kept.strip() or text[:_LONGEST_DESCRIPTION].rsplit(" ", 1)[0] + "…"


def _with_years_apart(entries: list[Entry]) -> list[Entry]:
    """ "Alien (1979)" is a name and a year, if most of the list is written so."""
    matches = [_YEAR_AFTER.fullmatch(entry.name) for entry in entries]
    if sum(map(bool, matches)) < 0.7 * len(entries):
        return entries
    return [
        Entry(match[1], {"Year": match[2], **entry.attributes}) if match else entry
        for entry, match in zip(entries, matches, strict=True)
    ]
