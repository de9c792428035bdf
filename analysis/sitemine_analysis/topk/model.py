"""What a title promises, and the list that keeps the promise."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape


@dataclass(frozen=True, slots=True, kw_only=True)
class Title:
    """For "Top 10 dangerous animals in India": 10, animals, animals, dangerous, None, India."""

    k: int
    concept: str | None
    head: str | None
    """The concept's last word."""
    criterion: str | None = None
    time: str | None = None
    location: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    rank: int
    name: str
    attributes: Mapping[str, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class TopList:
    title: str
    columns: tuple[str, ...]
    """The names of the items' attributes."""
    items: tuple[Item, ...]
    promise: Title | None = None
    """How the page's title reads, if it gives a number."""
    note: str | None = None
    """Says so if the page has more or fewer items than were promised or asked for."""
    next_url: str | None = None
    """Where an incomplete list seems to go on."""
    is_ranked: bool = field(default=False, compare=False, repr=False)
    """Whether it is a table with a column of ranks."""
    steps: tuple[str, str] | None = field(default=None, compare=False, repr=False)
    """What the candidate picker and the ranker found, in words."""

    def _repr_html_(self) -> str:
        """For a notebook, which must not take a pair of dollar signs for a formula."""
        rows = [
            (str(i.rank), i.name, *(i.attributes.get(c, "") for c in self.columns))
            for i in self.items
        ]
        head = "".join(f"<th>{escape(name)}</th>" for name in ("#", "name", *self.columns))
        body = "".join(
            f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in rows
        )
        caption = f"<caption>{escape(self.title)}</caption>"
        return (
            f'<table class="tex2jax_ignore mathjax_ignore">{caption}<tr>{head}</tr>{body}</table>'
        )
