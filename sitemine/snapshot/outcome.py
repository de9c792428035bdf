"""What a crawl or an import came to, and how to say so."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sitemine.errors import ReportedError
from sitemine.items import Note
from sitemine.page.urls import origin
from sitemine.reasons import Reason
from sitemine.store.crawls import SnapshotCounts
from sitemine.terminal import counted

if TYPE_CHECKING:
    from sitemine.answers import Answer

_TRAPS_NAMED = 5


@dataclass(slots=True, kw_only=True)
class Outcome:
    finished: dict[str, SnapshotCounts] = field(default_factory=dict)
    """By site."""
    problems: list[str] = field(default_factory=list)
    """Each of these makes the run a failure. The spider prints them as it ends."""
    first_site: str | None = None
    """The site of the first seed."""
    answer: "Answer | None" = None
    """Of a search."""

    def raise_problems(self) -> None:
        if self.problems:
            raise ReportedError(self.problems[-1])


def summary(
    verb: str,
    site: str,
    counts: SnapshotCounts,
    *,
    fields: Iterable[str] = (),
    rendered: bool = False,
) -> Iterator[str]:
    others = {
        "duplicate": counts.duplicates,
        "redirect": counts.redirects,
        "error": counts.errors,
        "other file": counts.files,
    }
    parts = [counted(counts.pages, "page")]
    parts += [counted(count, noun) for noun, count in others.items() if count]
    yield f"{verb} {site}: {', '.join(parts)}."
    if counts.extracted or fields:
        pages_with = dict.fromkeys(fields, 0) | counts.extracted
        found = ", ".join(f"{name} from {counted(n, 'page')}" for name, n in pages_with.items())
        yield f"  Extracted: {found}."
    if counts.skipped:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in counts.skipped.items())
        yield f"  Seen and skipped: {reasons}."
    yield from (f"  Cut short a trap: {trap}." for trap in counts.traps[:_TRAPS_NAMED])
    if Reason.TRAP_SESSION in counts.skipped:
        yield "  Cut short a trap: session ids in URLs. SITEMINE_DUST_PARAMETERS can remove them."
    if soft := counts.notes.get(Note.SOFT_404):
        yield f'  Soft 404s, which answer 200 and say "not found": {soft:,}.'
    if loops := counts.notes.get(Note.REDIRECT_LOOP):
        yield f"  URLs that redirect in a loop: {loops:,}."
    if shells := counts.notes.get(Note.NEEDS_SCRIPTS):
        advice = "They stayed empty in Chromium." if rendered else "Crawl with --render."
        yield f"  Pages that are empty until scripts fill them: {shells:,}. {advice}"
    elif counts.pages == 1 and Reason.EXCLUDED in counts.skipped:
        yield "  Only one page. The patterns must also let in the pages that lead to the rest."
    elif counts.pages == 1 and Reason.OUT_OF_SCOPE in counts.skipped and site != f"{origin(site)}/":
        yield "  Only one page lies in that folder. For the whole host, add: -s SITEMINE_SCOPE=/"
