"""Run jobs, each in a process of its own, and keep their history."""

import math
import re
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryFile

from sitemine.errors import SitemineError, UsageError
from sitemine.features.schedule.messages import compose
from sitemine.features.schedule.notify import Notifier
from sitemine.items import timestamp
from sitemine.output.files import check_report_folder
from sitemine.output.terminal import say
from sitemine.runtime.subcommand import hidden_command
from sitemine.store import Connection, crawls
from sitemine.store.crawl import job_runs
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.history import ChangeRow, changes_of_snapshot
from sitemine.user_files.cron import Cron
from sitemine.user_files.jobs import Job, Jobs

_SECONDS_TO_STOP = 30
_LONGEST_SLEEP_SECONDS = 60
_LONGEST_MESSAGE = 4000
_STILL_RUNNING = (job_runs.SKIPPED, "Its last run is still going.", None)


class Runner:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._notifiers = {job: Notifier(job) for job in jobs.jobs}
        self._stopping = threading.Event()
        self._one_at_a_time = threading.Lock()
        Database(jobs.db, create=True).close()
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: self._stopping.set())

    def run_once(self) -> bool:
        """False if any job failed."""
        results = [self._run(job) for job in self._jobs.jobs]
        return all(results)

    def run_on_schedule(self) -> None:
        crons: dict[Job, Cron] = {}
        for job in self._jobs.jobs:
            if job.cron is None:
                raise UsageError(f"The job {job.name} has no cron. Give it one, or use --once.")
            crons[job] = job.cron
        due = {job: cron.next_after(datetime.now(UTC)) for job, cron in crons.items()}
        for job, cron in crons.items():
            say(f"{job.name}: first runs at {due[job].astimezone(cron.timezone)}")
        runs: list[threading.Thread] = []
        while not self._stopping.wait(_seconds_to_sleep(min(due.values()))):
            now = datetime.now(UTC)
            runs = [run for run in runs if run.is_alive()]
            for job in (job for job in crons if due[job] <= now):
                # From now, so that all the times missed while the machine slept make one run.
                due[job] = crons[job].next_after(now)
                runs.append(threading.Thread(target=self._run, args=(job,)))
                runs[-1].start()
        for run in runs:
            run.join()

    def _run(self, job: Job) -> bool:
        try:
            with Database(self._jobs.db, create=True) as database:
                database.wait_for_writers()
                state, message = self._run_recorded(job, database)
                if state != job_runs.SKIPPED:
                    self._notifiers[job].send(database)
        except SitemineError as error:
            state, message = job_runs.FAILED, str(error)
            self._notifiers[job].send_now(compose(job, message, False, [], self._report_of(job)))
        last_line = message.strip().rpartition("\n")[2]
        say(f"{timestamp(datetime.now(UTC))} {job.name}: {state}. {last_line}")
        return state in (job_runs.SUCCEEDED, job_runs.SKIPPED)

    def _run_recorded(self, job: Job, database: Database) -> tuple[str, str]:
        is_free = database.lock(f"job {job.name}")
        with self._one_at_a_time if is_free else nullcontext():
            began = datetime.now(UTC)
            with database.write() as connection:
                if is_free:
                    job_runs.close_abandoned(connection, job.name)
                ended = job_runs.latest(connection, (job_runs.SUCCEEDED, job_runs.FAILED))
                known = crawls.finished_ids(connection, timestamp(began))
                due_again = job.cron.next_after(began) if job.cron else None
                run = job_runs.begin(connection, job.name, due_again)
            state, message, status = self._execute(job) if is_free else _STILL_RUNNING
            with database.write() as connection:
                job_runs.end(connection, run, state, message[-_LONGEST_MESSAGE:], status)
                new = crawls.finished_ids(connection, timestamp(began)) - known
                news = list(_news(connection, new, message))
            if state in (job_runs.SUCCEEDED, job_runs.FAILED):
                has_failed = any((r.job, r.state) == (job.name, job_runs.FAILED) for r in ended)
                error = _why(job, message) if state == job_runs.FAILED else None
                found = compose(job, error, has_failed, news, self._report_of(job))
                self._notifiers[job].keep(database, found)
        return state, message

    def _report_of(self, job: Job) -> Path:
        return (self._jobs.path.parent / job.out / "index.html").resolve()

    def _execute(self, job: Job) -> tuple[str, str, int | None]:
        if self._stopping.is_set():
            return job_runs.INTERRUPTED, "The scheduler was stopped.", None
        try:
            check_report_folder(self._jobs.path.parent / job.out)
        except SitemineError as error:
            return job_runs.FAILED, f"Error: {error}", error.exit_status
        command, environment = hidden_command(job.command, self._jobs.db)
        deadline = time.monotonic() + (job.timeout_seconds or math.inf)
        with (
            TemporaryFile() as log,
            subprocess.Popen(
                command,
                cwd=self._jobs.path.parent,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
            ) as process,
        ):
            while (
                process.poll() is None
                and time.monotonic() < deadline
                and not self._stopping.wait(0.1)
            ):
                pass
            is_late = process.poll() is None and not self._stopping.is_set()
            _stop(process)
            log.seek(0)
            message = log.read().decode(errors="replace").strip()
        if is_late:
            return (
                job_runs.FAILED,
                f"{message}\nIt ran past timeout_minutes.".strip(),
                process.returncode,
            )
        failure = job_runs.INTERRUPTED if self._stopping.is_set() else job_runs.FAILED
        return failure if process.returncode else job_runs.SUCCEEDED, message, process.returncode


def _news(
    connection: Connection, snapshots: set[int], output: str
) -> Iterator[tuple[Crawl, list[ChangeRow]]]:
    """Another process may have finished a crawl meanwhile, of which this job must not tell."""
    # A run names the sites that it has crawled, unless they are many.
    named = set(re.findall(r"(?m)^Crawled (\S+): ", output))
    is_of_many = re.search(r"(?m)^Crawled [\d,]+ sites: ", output)
    for number in sorted(snapshots):
        if (crawl := crawls.by_id(connection, number)) and (is_of_many or crawl.site in named):
            yield crawl, changes_of_snapshot(connection, number)


def _why(job: Job, output: str) -> str:
    """An error may quote a page, and so one from behind a login is not passed on."""
    lines = output.strip().split("\n")
    last = next((line for line in reversed(lines) if line.startswith("Error: ")), lines[-1])
    return "Run sitemine status for the cause." if job.logs_in or not last else last


def _seconds_to_sleep(until: datetime) -> float:
    """Never long, since the clock may be set or the machine suspended meanwhile."""
    return min((until - datetime.now(UTC)).total_seconds(), _LONGEST_SLEEP_SECONDS)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """A crawl that is stopped saves what it has, and the next run resumes it."""
    process.terminate()
    try:
        process.wait(_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        process.kill()
