"""The words of bylines in a page's language, from `words.toml`."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from sitemine_analysis.text.detection import primary


class Words(NamedTuple):
    by: re.Pattern[str]
    conjunction: re.Pattern[str]
    published: re.Pattern[str]
    other_date: re.Pattern[str]
    other_person: re.Pattern[str]
    nobody: frozenset[str]
    groups: frozenset[str]
    letters: frozenset[str]
    particles: frozenset[str]
    not_names: frozenset[str]
    english_months: list[str]


@lru_cache(maxsize=256)
def words_for(lang: str | None) -> Words:
    languages = _languages()
    tables = languages["en"], languages.get(primary(lang or ""), {})

    def listed(kind: str) -> list[str]:
        lists = (table[kind].split(", ") for table in tables if kind in table)
        return list(dict.fromkeys(word for words in lists for word in words))

    def either(kind: str) -> str:
        return "|".join(map(re.escape, sorted(listed(kind), key=len, reverse=True)))

    return Words(
        by=re.compile(rf"(?<![^\W\d])(?:{either('by')})(?:\s*[:：/／]\s*|\s+|$)", re.I),
        conjunction=re.compile(rf"\s(?:{either('and')}|&)\s|[;、]"),
        published=re.compile(rf"(?<![a-z])(?:{either('published')})", re.I),
        other_date=re.compile(either("other_date"), re.I),
        other_person=re.compile(either("other_person"), re.I),
        nobody=frozenset(listed("nobody")),
        groups=frozenset(listed("groups")),
        letters=frozenset(listed("letters")),
        particles=frozenset(listed("particles")),
        not_names=frozenset(listed("not_names")),
        english_months=listed("months"),
    )


@cache
def _languages() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
