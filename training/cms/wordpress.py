"""The evaluation data's WordPress, as another owner might have set it up."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from training.cms.serving import Served, built_by_script

_RESTYLE = Path(__file__).with_name("restyle.php")


@contextmanager
def served(
    *,
    theme: str = "twentytwentyone",
    permalinks: str = "/%year%/%monthnum%/%day%/%postname%/",
    language: str = "",
    category_base: str = "",
    tag_base: str = "",
    has_widgets: bool = False,
) -> Iterator[Served]:
    """With `has_widgets`, categories leave the menu for a widget, beside months and tags."""
    options = json.dumps(locals())
    with built_by_script("wordpress", "new") as (site, folder):
        code = f"$options = json_decode('{options}'); require '{_RESTYLE}';"
        subprocess.run(
            ["php", "-d", "error_reporting=E_ERROR", folder / "wp.php", code], check=True
        )
        yield site
