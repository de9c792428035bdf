"""Floors for sites that are no manuals, a little under the figures in docs/quality.md."""

import json

import pytest

from benchmarks.map_quality import placements
from tests.support import cms
from training.real_sites import true_parents


@pytest.mark.parametrize("name", ["wordpress", "mediawiki"])
def test_a_cms_is_mapped_without_what_it_generates(evaluate, name):
    cms.require(name)
    found = evaluate("map", name, tool="cms/check.py")
    assert found["right_parent"] >= 0.95
    assert max(found["junk_in_map"], found["junk_in_topics"]) <= 0.03
    assert found["topics_f"] >= 0.85


# Shops, blogs, forums, a school, a hospital, a conference and manuals, in several languages.
WEBSITES = {
    "ceramika": 0.95,
    "cinema": 0.95,
    "dabhobbies": 0.95,
    "drupalcamp": 0.85,
    "freepress": 0.95,
    "geostrat": 0.93,
    "idrc": 0.93,
    "leahall": 0.95,
    "lera": 0.95,
    "level7": 0.95,
    "madison": 0.78,
    "meteorfan": 0.95,
    "middy": 0.95,
    "multietch": 0.83,
    "opendcl": 0.95,
    "pittawat": 0.93,
    "pyconfr": 0.95,
    "redash": 0.93,
    "solidity": 0.95,
    "soundsoftware": 0.62,
    "tina": 0.9,
    "whirlwind": 0.93,
    "xray": 0.95,
}


@pytest.mark.parametrize("name", WEBSITES)
def test_a_real_website_gets_its_owners_hierarchy(evaluate, tmp_path, name):
    found = evaluate(name, "--keep", tmp_path / "kept", tool="websites.py")
    assert found["ancestor_f1"] >= WEBSITES[name]
    assert found["coverage"] >= 0.92
    root = json.loads((tmp_path / "kept" / f"{name}.map.json").read_bytes())["root"]
    sure = [right for chance, right in placements(root, true_parents(name)) if chance >= 0.9]
    assert sum(sure) >= 0.8 * len(sure) > 0
