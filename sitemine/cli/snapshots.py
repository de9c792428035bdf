"""The option `--snapshot`, which every command that reads one site has."""

import inspect
from collections.abc import Callable
from functools import wraps
from inspect import Parameter
from typing import Annotated, Any

from typer import Option

from sitemine.runtime.chosen_snapshot import reading_snapshot

_Snapshot = Annotated[
    int | None, Option(min=1, metavar="ID", help="Read this snapshot.  [default: the current one]")
]


def with_snapshot(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def callback(snapshot: int | None = None, **values: Any) -> None:
        with reading_snapshot(snapshot):
            command(**values)

    own = inspect.signature(command).parameters.values()
    flat = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in own]
    option = Parameter("snapshot", Parameter.KEYWORD_ONLY, annotation=_Snapshot, default=None)
    flat.insert([parameter.name for parameter in flat].index("site") + 1, option)
    callback.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    callback.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    return callback
