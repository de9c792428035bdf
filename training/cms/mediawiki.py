"""The evaluation data's MediaWiki, as another owner might have set it up."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from training.cms.serving import Served, built_by_script

_EDIT = "/usr/share/mediawiki/maintenance/edit.php"


@contextmanager
def served(
    *, skin: str = "Vector", language: str = "en", has_paths: bool = True
) -> Iterator[Served]:
    with built_by_script("mediawiki") as (site, folder):
        settings = folder / "LocalSettings.php"
        lines = [f"$wgDefaultSkin = '{skin.lower()}';", f"$wgLanguageCode = '{language}';"]
        lines += [] if skin == "Vector" else [f"wfLoadSkin('{skin}');"]
        lines += [] if has_paths else ["$wgArticlePath = '/index.php?title=$1';"]
        settings.write_text(settings.read_text() + "\n".join(lines))
        # Each language has its own name for the main page.
        subprocess.run(
            ["php", _EDIT, "--conf", settings, "-u", "Admin", "MediaWiki:Mainpage"],
            input=b"Main Page",
            env=os.environ | {"MW_CONFIG_FILE": str(settings)},
            check=True,
            stdout=subprocess.DEVNULL,
        )
        # PHP keeps the old settings compiled for two seconds.
        time.sleep(2.5)
        yield site
