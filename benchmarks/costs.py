"""What a program costs, with all its child processes."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float


def cost_of(command: Sequence[object]) -> Cost:
    arguments = list(map(str, command))
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        messages = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(arguments)} failed:\n{messages}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def sitemine(*arguments: object) -> Cost:
    return cost_of([sys.executable, "-m", "sitemine", *arguments])


def crawl(url: str, db: object, *options: object) -> Cost:
    return sitemine("crawl", url, "--db", db, "--delay", 0, "--concurrency", 16, *options)
