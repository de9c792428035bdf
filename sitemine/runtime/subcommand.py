"""Run a sitemine command in another process, with no argument that other users could read."""

import json
import os
import sys
from collections.abc import Sequence

_VARIABLE = "_SITEMINE_ARGUMENTS"


def hidden_command(arguments: Sequence[str], db: str) -> tuple[list[str], dict[str, str]]:
    """A command line and its environment. Any setting or address may hold a secret."""
    name, *rest = arguments
    environment = os.environ | {"SITEMINE_DB": db, _VARIABLE: json.dumps(rest)}
    return [sys.executable, "-P", "-m", "sitemine", name], environment


def take_hidden_arguments() -> list[str]:
    """Those that `hidden_command` gave this process. Its own children do not get them."""
    arguments: list[str] = json.loads(os.environ.pop(_VARIABLE, "[]"))
    return arguments
