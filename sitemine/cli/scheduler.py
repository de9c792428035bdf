"""The option that sends analyses to a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from typing import Annotated, Any

from typer import Option

from sitemine.errors import UsageError

Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="A Dask scheduler whose workers share the work.")
]


@contextmanager
def spread_work(address: str | None) -> Iterator[Callable[..., Iterable[Any]]]:
    """Inside it, shards of pages go to the cluster, or else to this machine's cores.

    It gives a `map` for whole sites.
    """
    if address is None:
        from sitemine.runtime.local_pool import on_local_cores

        with on_local_cores():
            yield map
        return
    if not find_spec("distributed"):
        raise UsageError("Dask needs the cluster extra. In the clone: pip install '.[cluster]'")
    from sitemine.runtime.dask_cluster import by_site, connected

    with connected(address) as client:
        yield partial(by_site, client)
