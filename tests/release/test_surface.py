"""Whatever a release offers works in every later one."""

from pathlib import Path

from sitemine.store.migrate import FORMAT
from tests.release.surface import surface


def test_the_public_surface_is_the_pinned_one(restore):
    pinned = set(Path(__file__).with_name("surface.txt").read_text().splitlines())
    offered = surface(restore(FORMAT))
    assert pinned - offered == set(), "Programs rely on these. Bring them back."
    assert offered - pinned == set(), "If these are to stay for good, add them to surface.txt."
