"""A real WordPress or MediaWiki on loopback, built by the scripts in ../shared."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.support import needs
from tests.support.daemons import free_port
from tests.support.workspace import ROOT, environment

_OTHER_THEME = "twentytwentythree"


class Cms(NamedTuple):
    url: str
    folder: Path

    def urls_of(self, kind):
        nodes = json.loads((self.folder / "truth.json").read_text())["nodes"]
        return {node["url"] for node in nodes if node["kind"] == kind}

    @property
    def log(self):
        return (self.folder / "access.log").read_text()


def require(name):
    needs.program("php")
    if not Path("/usr/share", name).is_dir():
        needs.missing(f"needs Debian's package {name}")


@contextmanager
def running(name):
    script = needs.shared_data() / "tools" / "cms" / f"{name}.sh"
    require(name)
    port = str(free_port())
    # Not pytest's folder, whose path is too long for the database's socket.
    with TemporaryDirectory(ignore_cleanup_errors=True) as parent:
        folder = Path(parent, "site")
        env = environment(DIR=str(folder), TMPDIR=parent)
        options = {"env": env, "check": True, "timeout": 300}
        try:
            subprocess.run(["bash", script, port], stdout=subprocess.DEVNULL, **options)
            yield Cms(f"http://127.0.0.1:{port}/", folder)
        finally:
            subprocess.run(["bash", script, port, "stop"], **options)


def restyled_wordpress(folder):
    """A script like wordpress.sh, whose site has a block theme and other permalinks."""
    require("wordpress")
    if not Path("/usr/share/wordpress/wp-content/themes", _OTHER_THEME).exists():
        needs.missing(f"needs Debian's package wordpress-theme-{_OTHER_THEME}")
    options = {"theme": _OTHER_THEME, "language": "", "tag_base": "thema"}
    (folder / "restyle.php").write_text(f"""<?php
$options = json_decode('{json.dumps(options | {"has_widgets": False})}');
$is_new = getenv('VARIANT') === 'new';
$options->permalinks = $is_new ? '/%postname%/' : '/%post_id%-%postname%/';
$options->category_base = $is_new ? 'topics' : '';
require '{ROOT}/training/cms/restyle.php';
// The theme's menu lists every page, which would leave no orphan.
file_put_contents(WPMU_PLUGIN_DIR . '/menu.php', '<?php add_filter("get_pages",
    fn($pages) => array_filter($pages, fn($page) => $page->post_name !== "orphan"));');
""")
    script = folder / "restyled.sh"
    script.write_text(f"""#!/bin/bash
set -e
"{needs.shared_data()}/tools/cms/wordpress.sh" "$@"
[ "$2" = stop ] ||
  VARIANT=$2 php -d error_reporting=E_ERROR "$DIR/wp.php" "require '{folder}/restyle.php';"
""")
    script.chmod(0o755)
    return script
