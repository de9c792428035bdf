"""Local workers change no result, and a report that is stopped leaves none behind."""

import json
import signal
import sqlite3
import time
from contextlib import closing, suppress
from subprocess import TimeoutExpired
from threading import Event

import psutil
import pytest

from benchmarks.made_up_site import page
from tests.support.daemons import until

PAGES = {f"/page/{number}": page(number, 250) for number in range(250)}
# As for a large site, on a machine with two cores.
PROGRAM = """
import os
os.sched_getaffinity = lambda _: range(2)
from sitemine.runtime import local_pool
local_pool.FEWEST_PAGES = 1
from sitemine.cli import main
main()
"""
STATUSES = {signal.SIGTERM: -signal.SIGTERM, signal.SIGKILL: -signal.SIGKILL, signal.SIGINT: 130}


def workers(parent):
    return list(filter(is_worker, parent.children()))


def is_worker(child):
    with suppress(psutil.NoSuchProcess):
        return "--multiprocessing-fork" in child.cmdline()
    return False


def has_begun(worker):
    """Whether it has heard from its parent, and has begun to import what its work needs."""
    return "_multiprocessing" in str(worker.memory_maps())


def is_at_work(worker):
    return worker.num_threads() > 1


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def send(stop, family, process):
    if stop != signal.SIGINT:
        process.send_signal(stop)
        return
    # Press again, as a person would: SciPy's compiled modules swallow Ctrl-C as they are imported.
    for _ in range(3):
        # A terminal sends it to every process of the job.
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.send_signal(stop)
        with suppress(TimeoutExpired):
            process.wait(20)
            return


def stop_midway(work, arguments, stop, *, while_starting=False):
    # A test run in the background would hand on that Ctrl-C is ignored.
    listen = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with work.start("python", "-c", PROGRAM, *arguments, **listen) as process:
        family = [parent := psutil.Process(process.pid)]
        try:
            until(lambda: len(workers(parent)) == 2)
            family += parent.children()
            # Nobody can save while this lock is held, so nobody ends by finishing the work.
            with closing(sqlite3.connect(work.db, timeout=60)) as connection:
                connection.execute("BEGIN IMMEDIATE")
                until(lambda: all(map(has_begun, workers(parent))))
                if not while_starting:
                    until(lambda: all(map(is_at_work, workers(parent))))
                send(stop, family, process)
                until(lambda: not any(map(is_alive, family)), 60)
        finally:
            for member in filter(is_alive, family):
                member.kill()
        messages = process.communicate()[1]
    assert "Traceback" not in messages
    assert process.returncode == STATUSES[stop]
    assert not (work.folder / "sitemine-report/index.html").exists()


@pytest.mark.parametrize("while_starting", [True, False])
@pytest.mark.parametrize("stop", STATUSES)
def test_the_children_end_with_the_report(work, stop, while_starting):
    work.store(PAGES)
    stop_midway(work, ["report"], stop, while_starting=while_starting)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_run_can_be_stopped_after_its_crawl(work, serve, stop):
    stop_midway(work, ["run", f"{serve(PAGES).url}/page/0", "--delay", 0], stop)


def test_a_run_can_be_stopped_while_it_checks_resources(work, serve):
    asked = Event()

    def stall(request):
        asked.set()
        time.sleep(1)
        return ""

    pictures = {f"/{number}.png": stall for number in range(100)}
    home = "<h1>Home</h1>" + "".join(f'<img src="{path}">' for path in pictures)
    listen = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    url = serve({"/": home, **pictures}).url
    with work.start("sitemine", "run", url, "--delay", 0, **listen) as process:
        assert asked.wait(60)
        process.send_signal(signal.SIGINT)
        messages = process.communicate()[1]
    assert (process.returncode, "Traceback" in messages) == (130, False)
    assert not (work.folder / "sitemine-report/index.html").exists()


def test_local_workers_give_the_same_results(work):
    work.store(PAGES)
    for command in ("map", "clusters", "overlap"):
        spread = work.run("python", "-c", PROGRAM, command, "--format", "json")
        assert json.loads(spread.stdout) == work.json(command)
