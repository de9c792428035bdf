"""Let several commands share a group of options, as one parameter."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from inspect import Parameter
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each parameter that is a dataclass, in that parameter's place."""
    own = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def callback(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field: values.pop(field) for field in members[name]})
        command(**values)

    flat = [
        each.replace(kind=Parameter.KEYWORD_ONLY)
        for parameter in own
        for each in (members[parameter.name].values() if parameter.name in groups else [parameter])
    ]
    callback.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    callback.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    return callback
