"""What has been learned about how sites are built. `training/fit_profile.py` fits the default."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from sitemine_analysis.trees import Tree

FORMAT = 2
"""Saved trees name their features. Raise this to drop one, and only what was taught is read."""
_DEEPEST_TREE = 30

Weights = Mapping[str, float]


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    first_guess: Weights
    """A linear score for a candidate parent."""
    correction: Weights = field(default_factory=dict)
    """Added to the score of the trees. This is the part that a user's examples change."""
    together: Weights
    """The log odds that two linked pages are parts of one compound document."""
    calibration: Weights
    """The log odds that a chosen parent is right."""
    trees: "Sequence[Tree]"
    """Boosted trees that score a candidate parent, in view of the first guess."""

    def to_json(self) -> str:
        """A line for each weight and for each tree."""
        parts = asdict(self)
        trees = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in parts.pop("trees"))
        opening = json.dumps({"sitemine_profile": FORMAT, **parts}, indent=1).removesuffix("\n}")
        return f'{opening},\n "trees": [\n{trees}\n]}}\n'

    @classmethod
    def from_dict(cls, data: object) -> Self:
        if not isinstance(data, dict) or not isinstance(data.get("sitemine_profile"), int):
            raise ValueError("it is not a profile")
        if data["sitemine_profile"] > FORMAT:
            raise ValueError("a newer sitemine wrote it")
        if data["sitemine_profile"] == 1:
            # Its trees read features that are gone. What the user taught carries over.
            taught = {name: data.get(name) for name in ("correction", "together")}
            data = asdict(default_profile()) | taught
        weights = {
            name: data.get(name)
            for name in ("first_guess", "correction", "together", "calibration")
        }
        trees = data.get("trees")
        if not (
            all(
                isinstance(part, dict) and all(map(_is_number, part.values()))
                for part in weights.values()
            )
            and isinstance(trees, list)
            and all(_is_tree(tree, _DEEPEST_TREE) for tree in trees)
        ):
            raise ValueError("it is damaged")
        return cls(**weights, trees=trees)  # type: ignore[arg-type]


@cache
def default_profile() -> Profile:
    return Profile.from_dict(json.loads(files(__package__).joinpath("profile.json").read_bytes()))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e9 and math.isfinite(value)


def _is_tree(tree: object, depth: int) -> bool:
    match tree:
        case [str(), threshold, low, high] if depth:
            return _is_number(threshold) and _is_tree(low, depth - 1) and _is_tree(high, depth - 1)
    return _is_number(tree)
