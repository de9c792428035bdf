"""The history of scheduled jobs."""

from datetime import UTC, datetime

from sqlalchemy import Connection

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


def begin(connection: Connection, job: str) -> int:
    return insert_one(connection, job_runs, {"job": job, "started_at": _now(), "state": RUNNING})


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
