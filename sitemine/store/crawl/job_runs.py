"""The history of scheduled jobs."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from sitemine.items import timestamp
from sitemine.store.rows import insert_one
from sitemine.store.schema import job_runs

RUNNING, SUCCEEDED, FAILED, SKIPPED, INTERRUPTED = (
    "running",
    "succeeded",
    "failed",
    "skipped",
    "interrupted",
)


class Run(NamedTuple):
    job: str
    state: str
    started_at: str
    due_again_at: str | None
    message: str | None

    @property
    def last_line(self) -> str:
        return (self.message or "").strip().rpartition("\n")[2] or f"It was {self.state}."


def begin(connection: Connection, job: str, due_again: datetime | None = None) -> int:
    row = {"job": job, "started_at": _now(), "state": RUNNING}
    due_again_at = due_again and timestamp(due_again.astimezone(UTC))
    return insert_one(connection, job_runs, row | {"due_again_at": due_again_at})


def latest(
    connection: Connection, states: Collection[str] = (RUNNING, SUCCEEDED, FAILED, INTERRUPTED)
) -> list[Run]:
    """Each job's last run in one of these states."""
    ids = select(func.max(job_runs.c.id)).where(job_runs.c.state.in_(states))
    query = select(*job_runs.c[Run._fields]).where(job_runs.c.id.in_(ids.group_by(job_runs.c.job)))
    return list(map(Run._make, connection.execute(query)))


def end(
    connection: Connection, run: int, state: str, message: str, exit_status: int | None = None
) -> None:
    values = {"finished_at": _now(), "state": state, "exit_status": exit_status, "message": message}
    connection.execute(job_runs.update().where(job_runs.c.id == run).values(values))


def close_abandoned(connection: Connection, job: str) -> None:
    """For the holder of the job's lock, who knows that no other run is alive."""
    abandoned = (job_runs.c.job == job) & (job_runs.c.state == RUNNING)
    connection.execute(job_runs.update().where(abandoned).values(state=INTERRUPTED))


def _now() -> str:
    return timestamp(datetime.now(UTC))
