"""The analyses. Each module here is one, and is found without being listed.

Help and SQL queries import them all, so each imports slow libraries only inside its functions.
"""

import pkgutil
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sitemine.operations.analysis import Analysis, Command, DefaultRun


def commands() -> dict[str, "Command"]:
    return {name: found.command for name, found in _discover().items() if found.command}


def default_runs() -> dict[str, "DefaultRun[Any]"]:
    """In the order in which they run."""
    runs = {name: found.default for name, found in _discover().items() if found.default}
    return dict(sorted(runs.items(), key=lambda pair: (pair[1].order, pair[0])))


def _discover() -> dict[str, "Analysis"]:
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return {name: import_module(f"{__name__}.{name}").ANALYSIS for name in names}
