"""The command `mcp`."""

import os
from importlib.util import find_spec
from typing import Annotated

from typer import Option

from sitemine.cli.options import DEFAULT_DB, Db
from sitemine.errors import UsageError


def mcp(
    db: Db = DEFAULT_DB,
    private: Annotated[
        bool, Option("--private", help="Also serve what was crawled with a login.")
    ] = False,
) -> None:
    """Let an assistant read the stored sites, over standard input and output.

    \b
    Example:
      sitemine mcp --db /srv/crawls/sitemine.db
    """
    if not find_spec("mcp"):
        raise UsageError("This needs the mcp extra. In the clone: pip install '.[mcp]'")
    # Search then uses the model only if it has been downloaded before.
    os.environ["HF_HUB_OFFLINE"] = "1"
    from sitemine.features.mcp.server import build_server
    from sitemine.features.mcp.sites import ServedSites

    build_server(ServedSites(db, private=private)).run()
