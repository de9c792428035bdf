"""Floors a little under the figures in docs/quality.md."""

import pytest

FLOORS = {
    "titles": {"f1": 0.97, "head": 0.96},
    "lists": {"precision": 0.94, "recall": 0.92},
    "tables": {"right": 0.95, "values": 0.95},
}


@pytest.mark.parametrize("task", FLOORS)
def test_lists_match_the_labels(evaluate, task):
    scores = evaluate(task)
    assert {
        name: scores[name] for name, floor in FLOORS[task].items() if scores[name] < floor
    } == {}
