"""The command `schedule`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option


def schedule(
    file: Annotated[Path, Argument(metavar="FILE", help="The jobs, in TOML.")],
    once: Annotated[bool, Option("--once", help="Run the jobs now, and exit.")] = False,
    job: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this job. Repeatable.")
    ] = None,
    db: Annotated[
        str | None, Option(metavar="FILE", help="The database, in place of the file's.")
    ] = None,
) -> None:
    """Run crawls and top-k queries on cron expressions, each with its report.

    \b
    A jobs file:
      [jobs.docs]
      cron = "0 3 * * *"
      url = "https://example.org/docs/"
      keep = 14

    \b
    Examples:
      sitemine schedule jobs.toml
      sitemine schedule jobs.toml --once --job docs
    """
    from sitemine.features.schedule.run import Runner
    from sitemine.user_files.jobs import read_jobs

    runner = Runner(read_jobs(file, names=job or (), db=db))
    if not once:
        runner.run_on_schedule()
    elif not runner.run_once():
        raise Exit(1)
