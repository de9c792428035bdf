"""Messages for people. They go to stderr, so that stdout holds only results."""

import re
import sys

# Control and bidirectional characters would let crawled text move the cursor or reorder a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


def printable(text: str) -> str:
    """The text as one line that a terminal shows and does not obey."""
    return _UNSAFE.sub(" ", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
