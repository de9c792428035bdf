import signal
import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from sitemine.errors import UsageError
from sitemine.features.schedule.run import Runner
from sitemine.user_files.cron import Cron, read_cron
from sitemine.user_files.jobs import read_jobs
from tests.support.lists import TREE_PAGE
from tests.support.report import unpacked
from tests.support.server import page

JOB = '[jobs.docs]\ncron = "0 3 * * *"\nurl = "https://site.test/"\n'


def test_one_failing_job_does_not_stop_the_others(work, serve):
    server = serve({"/": page("Home", "/trees", "/skip"), "/trees": TREE_PAGE})
    work.write(
        "etc/jobs.toml",
        f"""db = "../sitemine.db"
        [jobs.broken]
        url = "{server.url}/nothing/"
        [jobs.garden]
        url = "{server.url}/"
        exclude = ["/skip"]
        keep = 1
        [jobs.trees]
        query = "3 best trees for small gardens"
        offline = true
        out = "trees"
        """,
    )
    work.sitemine("schedule", "etc/jobs.toml", "--once", status=1)
    work.sitemine("schedule", "etc/jobs.toml", "--once", "--job", "garden")
    assert work.rows("SELECT job, state FROM job_runs ORDER BY id") == [
        ("broken", "failed"),
        ("garden", "succeeded"),
        ("trees", "succeeded"),
        ("garden", "succeeded"),
    ]
    assert "answered 404" in work.column("SELECT message FROM job_runs WHERE id = 1")[0]
    assert work.column("SELECT count(*) FROM crawls WHERE state = 'finished'") == [1]
    assert "best trees" in unpacked(work.folder / "etc/reports/garden/index.html")
    assert "Beech" in (work.folder / "etc/trees/index.html").read_text()


def test_runs_never_overlap_and_a_stopped_one_says_so(work, serve):
    reached, release = threading.Event(), threading.Event()
    server = serve(
        {
            "/": page("Home", "/slow"),
            "/slow": lambda handler: (reached.set(), release.wait(60), page("Slow", "/"))[2],
        }
    )
    work.write("jobs.toml", f'[jobs.a]\nurl = "{server.url}"')
    with work.start("sitemine", "schedule", "jobs.toml", "--once") as first:
        assert reached.wait(60)
        assert "still going" in work.sitemine("schedule", "jobs.toml", "--once").stderr
        first.terminate()
        threading.Timer(1, release.set).start()
        first.communicate()
    assert work.rows("SELECT state FROM job_runs ORDER BY id") == [("interrupted",), ("skipped",)]


def test_the_scheduler_runs_a_job_when_it_is_due(work, serve):
    server = serve({"/": page("Home")})
    jobs = read_jobs(work.write("jobs.toml", JOB.replace("https://site.test", server.url)))
    soon = replace(jobs.jobs[0], cron=Cron("* * * * * *", UTC))  # Every second.
    handlers = {stop: signal.getsignal(stop) for stop in (signal.SIGINT, signal.SIGTERM)}
    runner = Runner(replace(jobs, jobs=(soon,)))

    def stop_after_a_run():
        for _ in range(600):
            if "succeeded" in work.column("SELECT state FROM job_runs"):
                break
            threading.Event().wait(0.1)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGTERM)

    threading.Thread(target=stop_after_a_run).start()
    try:
        runner.run_on_schedule()
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
    assert {"succeeded", "skipped"} <= set(work.column("SELECT state FROM job_runs"))


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("30 3 * * 0", "2026-01-04 03:30"),
        ("0 0 * * 7", "2026-01-04 00:00"),
        ("0 0 * * 1-5", "2026-01-02 00:00"),
        ("0 0 * * SAT-SUN", "2026-01-03 00:00"),
        ("0 0 15 * mon", "2026-01-05 00:00"),
        ("*/20 * * * *", "2026-01-01 12:20"),
        ("@monthly", "2026-02-01 00:00"),
        ("@Weekly", "2026-01-04 00:00"),
        ("0 0 last feb-mar *", "2026-02-28 00:00"),
        ("0 0 */10 * mon", "2026-05-11 00:00"),
        ("0 0 30 2 mon", "2026-02-02 00:00"),
        ("0 0 * * sat-tue/3", "2026-01-03 00:00"),
        ("0 0 * * mon/3", "2026-01-05 00:00"),
    ],
)
def test_cron_means_what_it_means_to_cron(expression, expected):
    thursday = datetime(2026, 1, 1, 12, 1, tzinfo=UTC)
    assert f"{read_cron(expression, 'UTC').next_after(thursday):%F %R}" == expected


@pytest.mark.parametrize(
    ("expression", "start", "expected"),
    [
        ("30 2 * * *", "2027-10-30T12:00Z", ["31 02:30 CEST", "01 02:30 CET"]),
        ("30 2 * * *", "2027-10-31T01:10Z", ["01 02:30 CET"]),
        ("30 2 * * *", "2027-03-27T12:00Z", ["28 03:00 CEST", "29 02:30 CEST"]),
        ("0,30 2 * * *", "2027-03-27T12:00Z", ["28 03:00 CEST", "29 02:00 CEST"]),
        ("@hourly", "2027-10-30T23:30Z", ["31 02:00 CEST", "31 02:00 CET", "31 03:00 CET"]),
    ],
    ids=["autumn", "started-in-the-repeated-hour", "spring", "two-in-the-gap", "hourly"],
)
def test_a_change_of_the_clocks_neither_doubles_nor_drops_a_run(expression, start, expected):
    cron, moment = read_cron(expression, "Europe/Paris"), datetime.fromisoformat(start)
    for time in expected:
        moment = cron.next_after(moment + timedelta(milliseconds=3))
        assert f"{moment.astimezone(cron.timezone):%d %R %Z}" == time


def test_the_timezone_is_the_machines_by_default(work):
    work.write("jobs.toml", JOB.replace("0 3 * * *", "0 3 29 2 *"))
    with work.start("sitemine", "schedule", "jobs.toml", env={"TZ": "Asia/Tokyo"}) as scheduler:
        first = scheduler.stderr.readline()
        scheduler.terminate()
    assert first.endswith("-02-29 03:00:00+09:00\n")
    assert scheduler.returncode == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            JOB + "max_page = 5",
            "jobs.toml, in [jobs.docs], has the unknown key 'max_page'. Did you mean 'max_pages'?",
        ),
        (JOB.replace("jobs.", "job."), "Did you mean 'jobs'?"),
        (JOB + 'keep = "seven"', "must be a whole number"),
        (JOB + "keep = 0", "must be a whole number above that"),
        (JOB + 'query = "top 3 teas"', "either url"),
        (JOB + "settings = { SITEMINE_CONTAC = 'me' }", "Did you mean SITEMINE_CONTACT?"),
        (JOB.replace("0 3", "3"), "five fields"),
        (JOB.replace("0 3", "0 25"), "cron that cannot be used: it has a bad hour"),
        (JOB.replace("3 * *", "3 30 2"), "bad day-of-month"),
        (JOB.replace("* * *", "*/20 * 1#2"), "never comes"),
        ('timezone = "/Paris"\n' + JOB, "is no timezone"),
        (JOB.replace("https://site.test/", "not a url"), "not a web address"),
        ('timezone = "Mars/Base"\n' + JOB, "is no timezone"),
        (JOB + 'out = "C:\\Users\\me"', "'single quotes'"),
        ("", "has no job"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(work, text, words):
    with pytest.raises(UsageError) as raised:
        read_jobs(work.write("jobs.toml", text))
    assert words in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_reads_the_same_however_it_was_saved(work, encoding):
    clean = read_jobs(work.write("jobs.toml", JOB)).jobs[0].command
    saved = ("# Café\n" + JOB).replace('= "', "=\xa0“").replace('"\n', "”\r\n")
    assert read_jobs(work.write("jobs.toml", saved.encode(encoding))).jobs[0].command == clean
