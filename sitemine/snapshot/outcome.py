"""What a crawl or an import came to, and how to say so."""

import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sitemine.errors import ReportedError
from sitemine.items import Note
from sitemine.output.terminal import counted
from sitemine.page.limits import Unread
from sitemine.reasons import Reason
from sitemine.store.crawls import SnapshotCounts
from sitemine.urls.identity import origin

if TYPE_CHECKING:
    from sitemine.answers import Answer

_KINDS = {
    "pages": "page",
    "duplicates": "duplicate",
    "redirects": "redirect",
    "errors": "error",
    "files": "other file",
}
_TRAPS_NAMED = 5
_SITES_NAMED = 10
_WHOLE_HOST = "For the whole host, add: -s SITEMINE_SCOPE=/"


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
    outside_folder: dict[str, tuple[int, str]] = field(default_factory=dict)
    """For a site whose root redirects into a folder, how many URLs lie outside it, and one."""

    def lines(self, fields: Iterable[str], *, rendered: bool) -> Iterator[str]:
        if len(self.finished) > _SITES_NAMED:
            yield from _totals(self.finished.values())
            if self.outside_folder:
                moved = counted(len(self.outside_folder), "site")
                yield f"  At {moved}, the root redirects into a folder. {_WHOLE_HOST}"
            return
        for site, counts in sorted(self.finished.items()):
            yield from summary("Crawled", site, counts, fields=fields, rendered=rendered)
            if site in self.outside_folder:
                count, example = self.outside_folder[site]
                outside = f"{counted(count, 'URL')} of its host, such as {example}"
                yield f"  The root redirects into this folder, which leaves out {outside}."
                yield f"  {_WHOLE_HOST}"

    def problem_lines(self) -> Iterator[str]:
        yield from self.problems[:_SITES_NAMED]
        if more := len(self.problems[_SITES_NAMED:]):
            yield (
                f"And {more:,} more. To list them: sitemine sql "
                "\"SELECT site, state, error FROM crawls WHERE state <> 'finished'\""
            )

    def raise_problems(self) -> None:
        if self.problems:
            raise ReportedError(self.problems[-1])


def unsound_message(site: str, cause: str) -> str:
    return (
        f"This crawl of {site} looks like an outage or a lockout: {cause}. It is set aside. "
        "To take the site as it now is, run: "
        f"sitemine accept --site {shlex.quote(site)}"
    )


def _totals(sites: Collection[SnapshotCounts]) -> Iterator[str]:
    kinds = {noun: sum(getattr(site, name) for site in sites) for name, noun in _KINDS.items()}
    yield f"Crawled {counted(len(sites), 'site')}: {_listed(kinds)}."
    if skipped := sum((Counter(site.skipped) for site in sites), Counter[str]()):
        yield _skipped(dict(skipped.most_common()))


def _listed(kinds: Mapping[str, int]) -> str:
    return ", ".join(counted(n, noun) for noun, n in kinds.items() if n or noun == "page")


def _skipped(reasons: Mapping[str, int]) -> str:
    listed = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
    return f"  Seen and skipped: {listed}."


def _advice(counts: SnapshotCounts) -> Iterator[str]:
    skipped = counts.skipped
    if Reason.ACTION in skipped or Reason.ADMIN_AREA in skipped:
        yield "  Links that may change the site are not followed. See SITEMINE_ALLOW_ACTIONS."
    if stand_ins := skipped.get(Reason.STAND_IN):
        yield (
            f"  Not reached, since a notice or a login stood in: {counted(stand_ins, 'URL')}. "
            "The skipped view lists them."
        )
    if Reason.NOFOLLOW in skipped and (counts.is_seed_nofollow or counts.pages == 1):
        yield "  Its links are marked nofollow. On a site of your own, add: --follow-nofollow"


def summary(
    verb: str,
    site: str,
    counts: SnapshotCounts,
    *,
    fields: Iterable[str] = (),
    rendered: bool = False,
) -> Iterator[str]:
    yield f"{verb} {site}: {_listed({noun: getattr(counts, n) for n, noun in _KINDS.items()})}."
    if counts.extracted or fields:
        pages_with = dict.fromkeys(fields, 0) | counts.extracted
        found = ", ".join(f"{name} from {counted(n, 'page')}" for name, n in pages_with.items())
        yield f"  Extracted: {found}."
    if counts.skipped:
        yield _skipped(counts.skipped)
    yield from _advice(counts)
    yield from (f"  Cut short a trap: {trap}." for trap in counts.traps[:_TRAPS_NAMED])
    if Reason.TRAP_SESSION in counts.skipped:
        yield "  Cut short a trap: session ids in URLs. SITEMINE_DUST_PARAMETERS can remove them."
    if soft := counts.notes.get(Note.SOFT_404):
        yield f'  Soft 404s, which answer 200 and say "not found": {soft:,}.'
    if unread := [f"{counts.notes[note]:,} {note}" for note in Unread if note in counts.notes]:
        yield f"  PDFs that were not read: {', '.join(unread)}."
    if loops := counts.notes.get(Note.REDIRECT_LOOP):
        yield f"  URLs that redirect in a loop: {loops:,}."
    if routes := counts.skipped.get(Reason.NEEDS_RENDER):
        yield f'  Left out {counted(routes, "route")} after "#/" or "#!/". Crawl with --render.'
    if shells := counts.notes.get(Note.NEEDS_SCRIPTS):
        advice = "They stayed empty in Chromium." if rendered else "Crawl with --render."
        yield f"  Pages that are empty until scripts fill them: {shells:,}. {advice}"
    elif counts.pages == 1 and Reason.EXCLUDED in counts.skipped:
        yield "  Only one page. The patterns must also let in the pages that lead to the rest."
    elif counts.pages == 1 and Reason.OUT_OF_SCOPE in counts.skipped and site != f"{origin(site)}/":
        yield f"  Only one page lies in that folder. {_WHOLE_HOST}"
