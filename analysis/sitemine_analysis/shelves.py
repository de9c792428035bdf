"""Lists that keep most of their values in a temporary file, so that a large site fits in memory.

The file has no name, and goes with its list.
"""

import marshal
import weakref
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import repeat
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any, Generic, NamedTuple, TypeVar

_T = TypeVar("_T")
_Row = TypeVar("_Row", bound=tuple[Any, ...])

_KEPT_IN_MEMORY = 1000
_KEPT_AFTER_READING = 64


class NoRoomError(OSError):
    """The folder for temporary files is full, or cannot be written."""


class Packing(NamedTuple, Generic[_T]):
    pack: Callable[[_T], bytes]
    unpack: Callable[[bytes], _T]


def rows_of(kind: type[_Row]) -> Packing[Sequence[_Row]]:
    """For named tuples of text and numbers."""
    return Packing(_pack_rows, partial(_unpack_rows, kind))


def _pack_rows(rows: Sequence[_Row]) -> bytes:
    return marshal.dumps(list(map(tuple, rows)))


def _unpack_rows(kind: type[_Row], data: bytes) -> Sequence[_Row]:
    # Calling `kind` would run Python code for each of millions.
    return tuple(map(tuple.__new__, repeat(kind), marshal.loads(data)))


class _Records:
    def __init__(self) -> None:
        self._ends = array("q", [0])
        self._file: IO[bytes] | None = None

    def __len__(self) -> int:
        return len(self._ends) - 1

    def append(self, data: bytes) -> None:
        try:
            if self._file is None:
                self._file = TemporaryFile(buffering=0)  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            self._file.seek(self._ends[-1])
            written = 0
            while written < len(data):
                written += self._file.write(data[written:])
        except OSError as error:
            raise NoRoomError(
                f"Cannot write a temporary file in {gettempdir()}: {error.strerror}. "
                "Make room there, or set TMPDIR to another folder."
            ) from None
        self._ends.append(self._ends[-1] + len(data))

    def read(self, number: int) -> bytes:
        assert self._file
        start, end = self._ends[number], self._ends[number + 1]
        self._file.seek(start)
        return self._file.read(end - start)


class Shelf(Sequence[_T]):
    """The first values stay in memory, so a small site never touches the disk."""

    def __init__(self, packing: Packing[_T], values: Iterable[_T] = ()) -> None:
        self._packing = packing
        self._first: list[_T] = []
        self._rest = rest = _Records()
        self._read = lru_cache(_KEPT_AFTER_READING)(lambda at: packing.unpack(rest.read(at)))
        for value in values:
            self.append(value)

    def __len__(self) -> int:
        return len(self._first) + len(self._rest)

    def __getitem__(self, number: int) -> _T:  # type: ignore[override]
        at = number - len(self._first)
        return self._first[number] if at < 0 else self._read(at)

    def __iter__(self) -> Iterator[_T]:
        yield from self._first
        yield from map(self._read, range(len(self._rest)))

    def append(self, value: _T) -> None:
        if len(self._first) < _KEPT_IN_MEMORY:
            self._first.append(value)
        else:
            self._rest.append(self._packing.pack(value))

    def keep(self, collection: _T) -> _T:
        """Append it, and give what stands in for it."""
        self.append(collection)
        stand_in: Any = _Shelved(self, len(self._rest) - 1) if self._rest else collection
        return stand_in  # type: ignore[no-any-return]


class _Shelved:
    """A collection that is read from its shelf when it is used. Pickled, it arrives as itself."""

    __slots__ = ("_at", "_shelf")

    def __init__(self, shelf: Shelf[Any], at: int) -> None:
        self._shelf, self._at = shelf, at

    def __len__(self) -> int:
        return len(self._shelf._read(self._at))

    def __getitem__(self, index: int | slice) -> Any:
        return self._shelf._read(self._at)[index]

    def __iter__(self) -> Iterator[Any]:
        values: Iterable[Any] = self._shelf._read(self._at)
        return iter(values)

    def __contains__(self, value: object) -> bool:
        return value in self._shelf._read(self._at)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._shelf._packing.unpack, (self._shelf._rest.read(self._at),)
