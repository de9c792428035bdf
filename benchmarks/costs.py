"""What a program costs, with all its child processes."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float


def cost_of(command: Sequence[object], env: Mapping[str, str] | None = None) -> Cost:
    arguments = list(map(str, command))
    with subprocess.Popen(
        arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=env
    ) as process:
        assert process.stderr
        messages = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(arguments)} failed:\n{messages}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def sitemine(*arguments: object, source: Path | None = None) -> Cost:
    """`source` is another checkout to run, in place of the installed one."""
    paths = {"PYTHONPATH": f"{source}{os.pathsep}{source / 'analysis'}"} if source else {}
    return cost_of([sys.executable, "-P", "-m", "sitemine", *arguments], os.environ | paths)


def crawl(
    url: str, db: object, *options: object, source: Path | None = None, command: str = "crawl"
) -> Cost:
    usual = ("--db", db, "--delay", 0, "--concurrency", 16)
    return sitemine(command, url, *usual, *options, source=source)
