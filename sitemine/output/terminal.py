"""Messages for people. They go to stderr, so that stdout holds only results."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

# Control and bidirectional characters would let crawled text move the cursor or reorder a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_MESSAGES_SHOWN = 10
_held: ContextVar[list[str] | None] = ContextVar("held", default=None)


def printable(text: str) -> str:
    """The text as one line that a terminal shows and does not obey."""
    return _UNSAFE.sub(" ", text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def say(message: str) -> None:
    if (held := _held.get()) is None:
        print(printable(message), file=sys.stderr, flush=True)
    else:
        held.append(message)


def say_some(messages: Sequence[str], noun: str) -> None:
    """Say the first few, and count the rest."""
    for message in messages[:_MESSAGES_SHOWN]:
        say(message)
    if (more := len(messages) - _MESSAGES_SHOWN) > 0:
        say(f"And {counted(more, f'more {noun}')}.")


@contextmanager
def held_messages() -> Iterator[list[str]]:
    """Inside it, `say` adds to the list and prints nothing."""
    messages: list[str] = []
    token = _held.set(messages)
    try:
        yield messages
    finally:
        _held.reset(token)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
