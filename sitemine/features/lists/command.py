"""Commands about top-k lists."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from sitemine.cli.options import (
    DEFAULT_DB,
    FORMAT_HELP,
    Db,
    Output,
    Settings,
    Site,
    format_choices,
    read_settings,
)
from sitemine.cli.snapshots import with_snapshot
from sitemine.errors import NO_ANSWER, UsageError
from sitemine.features.lists import run
from sitemine.output.show import choose_format, show
from sitemine.output.terminal import counted, say
from sitemine.registry.commands import Command
from sitemine.runtime.progress import working

Format: Any = format_choices("markdown", "html")


@with_snapshot
def top(
    query: Annotated[list[str], Argument(metavar="QUERY", help="What to rank.")],
    db: Db = DEFAULT_DB,
    provider: Annotated[
        str | None,
        Option(metavar="NAME", help="wikipedia, searxng, brave, duckduckgo, or a saved reply."),
    ] = None,
    source: Annotated[
        str | None, Option("--from", metavar="FILE|URL", help="Read only this page.")
    ] = None,
    offline: Annotated[bool, Option("--offline", help="Search the stored pages.")] = False,
    site: Site = None,
    combine: Annotated[
        bool, Option("--combine", help="Merge the lists of all the pages that answer.")
    ] = False,
    explain: Annotated[bool, Option("--explain", help="Show every step, on stderr.")] = False,
    allow_private: Annotated[
        bool, Option("--allow-private", help="Fetch results at private and loopback addresses.")
    ] = False,
    settings: Settings = None,
    format: Annotated[Format | None, Option(help=FORMAT_HELP)] = None,
    output: Output = None,
) -> None:
    """Answer a top-k query with a table.

    With no answer, it shows the closest page and exits with status 3.

    \b
    Examples:
      sitemine top "top 10 tallest mountains"
      sitemine top "5 deepest lakes" --from lakes.html -o lakes.csv
      sitemine top "top 5 air fryers" --combine
      sitemine top "best tents" --offline --explain
    """
    from sitemine.features.lists.forms import AnswerReport
    from sitemine.features.lists.top import answer_from, answer_offline, answer_online
    from sitemine.store.database import Database

    if sum(map(bool, (provider, source, offline))) > 1:
        raise UsageError("Give only one of --provider, --from and --offline.")
    text = " ".join(query)
    overrides: dict[str, object] = {
        "SITEMINE_DB": db,
        **({"SITEMINE_ALLOW_PRIVATE": True} if allow_private else {}),
    }
    overrides |= read_settings(settings)
    with working("Searching"):
        if offline:
            with Database(db) as database:
                answer = answer_offline(database, text, site, combine=combine)
        elif source:
            answer = answer_from(text, source, overrides, combine=combine)
        else:
            answer = answer_online(text, overrides, provider=provider, combine=combine)
    report, chosen = AnswerReport(answer), choose_format(Format, format, output)
    for step in report.steps() if explain else ():
        say(step)
    if not answer.found:
        say(answer.verdict)
    elif answer.found.note and chosen == Format.CSV:
        say(answer.found.note)
    show(report, chosen, output)
    if not answer.found:
        raise Exit(NO_ANSWER)


def taxonomy(
    path: Annotated[
        Path, Argument(metavar="PATH", help="Pairs as CSV or xlsx, or WordNet's folder.")
    ],
    db: Db = DEFAULT_DB,
    replace: Annotated[
        bool, Option("--replace", help="Forget the pairs of earlier files.")
    ] = False,
) -> None:
    """Import concept and instance pairs, which help to find lists.

    \b
    Examples:
      sitemine taxonomy pairs.csv
      sitemine taxonomy /usr/share/wordnet
    """
    from sitemine.features.lists.stored import import_taxonomy
    from sitemine.store.database import Database

    with Database(db, create=True) as database, working("Importing"):
        counts = import_taxonomy(database, path, replace=replace)
    sources = ", ".join(f"{count:,} from {source}s" for source, count in counts.items())
    say(f"The taxonomy has {counted(sum(counts.values()), 'pair')}: {sources}.")


lists = Command(
    run=run.lists,
    examples=("sitemine lists", "sitemine lists --site example.org -o lists.html"),
    activity="Reading lists",
    formats=("markdown", "html"),
    pools_sites=False,
    uses_shards=True,
)
