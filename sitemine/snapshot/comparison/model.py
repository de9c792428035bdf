"""The kinds of difference between two snapshots."""

from typing import NamedTuple

KINDS = ("added", "removed", "edited", "moved")
SIGNALS = ("status", "indexable", "canonical", "links")


class Change(NamedTuple):
    kind: str
    url: str
    title: str
    diff: str = ""
    moved_from: str | None = None
    section: str = ""


class Signal(NamedTuple):
    """A change that may cost a page its traffic."""

    url: str
    field: str
    before: object
    after: object
    cause: str = ""

    @property
    def in_words(self) -> str:
        match self.field, self.before, self.after:
            case "status", _, status:
                return f"It now answers {status}." if status else "It now gives no answer."
            case "indexable", _, is_indexable:
                when = "no longer" if is_indexable else "now"
                return f"It is {when} kept from search engines by {self.cause}."
            case "links", list(lost), list(gained):
                parts = (("no longer links to", lost), ("now links to", gained))
                said = (f"{words} {', '.join(urls)}" for words, urls in parts if urls)
                return f"It {', and '.join(said)}"
        return f"Its canonical was {self.before or 'not given'}, and is {self.after or 'not given'}"


class Value(NamedTuple):
    """A change in something that people watch, such as a price."""

    url: str
    field: str
    before: object
    after: object

    @property
    def in_words(self) -> str:
        return f"{self.field}: {in_words(self.before)} → {in_words(self.after)}"


def in_words(value: object) -> str:
    values = value if isinstance(value, list) else [] if value is None else [value]
    parts = (f"{one:.15g}" if isinstance(one, float) else str(one) for one in values)
    return ", ".join(parts) or "nothing"


class Differences(NamedTuple):
    changes: list[Change]
    signals: list[Signal]
    values: list[Value]
