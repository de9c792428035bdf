"""Start worker processes when files need them, and end one that takes too long.

`multiprocessing` is of no use here. It would fork a process that has threads, or else import the
user's script again, and many a script that runs Scrapy has no guard against that.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue

from sitemine.page.document import Document
from sitemine.page.limits import PageLimits, Unread

_idle: "SimpleQueue[_Worker]" = SimpleQueue()


def read_in_worker(module: str, url: str, body: bytes, limits: PageLimits) -> Document | Unread:
    """Call the module's `read`, and wait. Each thread that does so has a worker to itself."""
    try:
        worker = _idle_worker() or _Worker()
    except OSError:
        return Unread.READER_FAILED
    try:
        result = worker.run((module, url, body, limits), limits.file_seconds)
    except BaseException:
        worker.end()
        raise
    if result in (Unread.OUT_OF_MEMORY, Unread.TOO_SLOW, Unread.TOO_LARGE):
        # The next file is to have all of its memory.
        worker.end()
    if worker.is_alive:
        _idle.put(worker)
    return replace(result, body=body) if isinstance(result, Document) else result


def _idle_worker() -> "_Worker | None":
    with suppress(Empty):
        while not (worker := _idle.get_nowait()).is_alive:
            worker.end()
        return worker
    return None


@atexit.register
def _end_idle_workers() -> None:
    while worker := _idle_worker():
        worker.end()


class _Worker:
    def __init__(self) -> None:
        self._is_late = False
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "sitemine.page.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Ctrl-C lets the open requests end, and must not make their files look damaged.
            start_new_session=True,
        )

    @property
    def is_alive(self) -> bool:
        return not self._is_late and self._process.poll() is None

    def run(self, job: object, seconds: int) -> Document | Unread:
        process = self._process
        assert process.stdin
        assert process.stdout
        timer = threading.Timer(min(seconds or sys.maxsize, threading.TIMEOUT_MAX), self._time_out)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            result: Document | Unread = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            result = self._cause_of_death()
            self.end()
        finally:
            timer.cancel()
        return result

    def end(self) -> None:
        self._process.kill()
        # Leaving the block closes the pipes and waits.
        with suppress(OSError), self._process:
            pass

    def _time_out(self) -> None:
        self._is_late = True
        self._process.kill()

    def _cause_of_death(self) -> Unread:
        status = self._process.wait()
        if self._is_late:
            return Unread.TOO_SLOW
        if status == 1:
            # Python has said why on standard error.
            return Unread.READER_FAILED
        # C++ code aborts when it is refused memory.
        return Unread.DAMAGED if status == -signal.SIGSEGV else Unread.OUT_OF_MEMORY
