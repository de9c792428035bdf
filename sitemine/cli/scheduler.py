"""The option that sends analyses to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from typing import Annotated

from typer import Option

from sitemine.errors import UsageError
from sitemine_analysis.shards import Spread

Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="A Dask scheduler whose workers share the work.")
]


@contextmanager
def on_cluster(address: str | None) -> Iterator[Spread]:
    """Inside it, shards of pages go to the cluster, if any. Gives a `map` for whole sites."""
    if address is None:
        yield map
        return
    if not find_spec("distributed"):
        raise UsageError("Dask needs the cluster extra. In the clone: pip install '.[cluster]'")
    from sitemine.runtime.dask_cluster import by_site, connected

    with connected(address) as client:
        yield partial(by_site, client)
