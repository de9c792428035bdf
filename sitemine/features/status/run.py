"""Read the status from what each crawl recorded as it ended. It runs no analysis."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from statistics import median

from sitemine.features.status.forms import Row, Status
from sitemine.store import Connection, crawls
from sitemine.store.crawl import job_runs
from sitemine.store.crawls import State
from sitemine.store.database import Database
from sitemine.store.history import load_stats, start_times

_STATES = {
    State.FINISHED.value: "ok",
    State.FAILED.value: "failed",
    State.UNSOUND.value: "outage",
    State.UNFINISHED.value: "running",
}
_JOB_STATES = {job_runs.SUCCEEDED: "ok", job_runs.RUNNING: "running"}
_GRACE = timedelta(hours=1)
_CRAWLS_FOR_HABIT = 8
_SHORTEST_HABIT = timedelta(hours=12)
_TIMES_THE_HABIT = 1.5


def read_status(database: Database) -> Status:
    now = datetime.now(UTC)
    with database.read() as connection:
        sites, jobs = (
            tuple(sorted(rows, key=lambda row: row.rank))
            for rows in (_sites(connection, now), _jobs(connection, now))
        )
    return Status(sites=sites, jobs=jobs)


def _sites(connection: Connection, now: datetime) -> Iterator[Row]:
    """What is new counts only if the latest crawl succeeded."""
    attempts = crawls.latest_attempts(connection)
    stats = load_stats(connection, (attempt.id for attempt in attempts))
    for attempt in attempts:
        successes = list(start_times(connection, attempt.site, _CRAWLS_FOR_HABIT).values())
        counts = stats.get(attempt.id, {})
        yield Row(
            name=attempt.site,
            state=_STATES[attempt.state],
            last_success=successes[-1] if successes else None,
            overdue=_breaks_habit(successes, now),
            error=attempt.error,
            **{name: int(counts.get(name, 0)) for name in ("signals", "changes", "new_errors")},
        )


def _breaks_habit(successes: list[str], now: datetime) -> bool:
    """Whether a site that has been crawled regularly, by whatever means, has missed a turn."""
    times = list(map(datetime.fromisoformat, successes))
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(times)]
    if len(gaps) < 2 or (usual := timedelta(seconds=median(gaps))) < _SHORTEST_HABIT:
        return False
    return now - times[-1] > _TIMES_THE_HABIT * usual


def _jobs(connection: Connection, now: datetime) -> Iterator[Row]:
    successes = {run.job: run for run in job_runs.latest(connection, [job_runs.SUCCEEDED])}
    for run in job_runs.latest(connection):
        state = _JOB_STATES.get(run.state, "failed")
        yield Row(
            name=run.job,
            state=state,
            last_success=successes[run.job].started_at if run.job in successes else None,
            overdue=bool(
                run.due_again_at and datetime.fromisoformat(run.due_again_at) + _GRACE < now
            ),
            error=run.last_line if state == "failed" else None,
        )
