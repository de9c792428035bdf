"""Seeded titles and text, in which the pages of one topic share words."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

_WORDS = Path(__file__).resolve().parent / "words"


@dataclass(frozen=True, slots=True)
class Page:
    title: str
    url: str
    topic: str | None = None


def slug(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title.casefold().replace("'", " "))
    return "-".join(re.findall(r"[a-z0-9]+", plain.encode("ascii", "ignore").decode()))


def _read(name: str) -> dict[str, dict[str, list[str]]]:
    tables = tomllib.loads((_WORDS / f"{name}.toml").read_text(encoding="utf-8"))
    return {
        table: {key: re.split(r"\s*\|\s*", text.strip()) for key, text in entries.items()}
        for table, entries in tables.items()
    }


class Writer:
    """Fills a language's patterns with a subject's nouns, all plural so that verbs agree."""

    def __init__(self, random: Random, subject: str, *, language: str = "en") -> None:
        self._random = random
        tables = _read(subject)
        self.topics = tables["topics"]
        self.groups = tables.get("groups", {})
        self.words = _read(language)["words"] | tables["words"]
        self._taken: set[str] = set()

    def title(self, topic: str) -> str:
        """A title whose slug no earlier title has."""
        for _ in range(1000):
            title = self._fill("titles", self.topics[topic])
            if slug(title) not in self._taken:
                self._taken.add(slug(title))
                return title
        raise ValueError(f"{topic} has run out of titles; add nouns or patterns.")

    def sentence(self, topic: str | None) -> str:
        # Real pages stray from their topic, so some sentences borrow another's nouns.
        if topic is None or self._random.random() < 0.15:
            topic = self._random.choice(list(self.topics))
        return self._fill("sentences", self.topics[topic])

    def paragraph(self, topic: str | None) -> str:
        return " ".join(self.sentence(topic) for _ in range(self._random.randint(3, 6)))

    def article(self, page: Page, others: Sequence[Page] = ()) -> str:
        """Markdown with subheadings and a few links, more often than not within the topic."""
        others = [other for other in others if other != page]
        near = [other for other in others if other.topic == page.topic] or others
        blocks = [self.paragraph(page.topic)]
        for heading in self._random.sample(self.words["subheadings"], self._random.randint(1, 3)):
            text = self.paragraph(page.topic)
            if others and self._random.random() < 0.5:
                target = self._random.choice(near if self._random.random() < 0.6 else others)
                pointer = self._random.choice(self.words["pointers"])
                text += " " + pointer.format(f"[{target.title}]({target.url})")
            blocks += [f"## {heading}", text]
        return "\n\n".join(blocks) + "\n"

    def _fill(self, patterns: str, nouns: Sequence[str]) -> str:
        first, second = self._random.sample(nouns, 2)
        text = self._random.choice(self.words[patterns]).format(
            a=first,
            b=second,
            common=self._random.choice(self.words["common"]),
            adjective=self._random.choice(self.words["adjectives"]),
            verb=self._random.choice(self.words["verbs"]),
        )
        return text[0].upper() + text[1:]
