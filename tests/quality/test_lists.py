"""Floors a little under what the shipped weights score on the pages that they were fitted on."""

import pytest

from tests.support import needs

FLOORS = {
    "titles": {"f1": 0.97, "head": 0.96},
    "lists": {"precision": 0.94, "recall": 0.9},
    "tables": {"right": 0.91, "values": 0.95},
}


@pytest.mark.parametrize(
    ("task", "folder"), [*((task, "") for task in FLOORS), ("lists", "more"), ("tables", "more")]
)
def test_lists_match_the_labels(evaluate, task, folder):
    scores = evaluate(task, "--data", needs.shared_data() / "data" / folder)
    assert {
        name: scores[name] for name, floor in FLOORS[task].items() if scores[name] < floor
    } == {}
