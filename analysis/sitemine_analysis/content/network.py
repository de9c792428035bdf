"""A small neural network that says how likely each block is to be main text.

It makes two rounds. In each, what is known of a container flows down to the blocks inside it. The
second round also sees what the first made of each container, and of each block's neighbours.
"""

from collections.abc import Mapping
from typing import Any

from sitemine_analysis.content.features import Array, Batch


def logits(
    xp: Any, weights: Mapping[str, Array], batch: Batch, words: Array
) -> tuple[Array, Array]:
    """Those of both rounds. `words` has a vector for each distinct label of the batch.

    `xp` is numpy, or PyTorch while the weights are fitted, so that there is only this one copy.
    """

    def layer(name: str, *inputs: Array) -> Array:
        total = weights[f"{name}.bias"]
        for number, values in enumerate(inputs):
            total = values @ weights[f"{name}.{number}"] + total
        return total

    def hidden(name: str, *inputs: Array) -> Array:
        return layer(name, *inputs).clip(0)

    def flow_down(name: str, containers: Array) -> Array:
        """For each block, the strongest of each signal above it, which fades at each step."""
        kept = _sigmoid(xp, weights[f"{name}.kept"])
        depths = [containers[: batch.levels[0][1]]]
        for start, end, parents in batch.levels[1:]:
            depths.append(xp.maximum(containers[start:end], depths[-1][parents] * kept))
        return xp.concatenate(depths)[batch.holders]

    containers = hidden("containers", batch.containers, words[batch.label_numbers])
    blocks = hidden("blocks", batch.blocks, flow_down("first", containers))
    first = layer("first", blocks)[:, 0]

    main, whole = (_running_sum(xp, v) for v in (_sigmoid(xp, first) * batch.sizes, batch.sizes))
    main_inside = main[batch.ends] - main[batch.starts]
    of_containers = [
        main_inside / (whole[batch.ends] - whole[batch.starts]),
        main_inside / (main_inside[batch.roots] + 1e-6),
    ]
    of_blocks = [(main[b] - main[a]) / (whole[b] - whole[a]) for a, b in batch.windows[:-1]]
    start, end = batch.windows[-1]
    of_blocks += [(main[end] - main[start]) / (main_inside[batch.pages] + 1e-6)]
    of_blocks += [main_inside[batch.pages]]

    containers = hidden("containers_again", containers, _columns(xp, of_containers))
    shown = hidden("shown", blocks)
    around = (shown[batch.before], shown[batch.after], shown[batch.heading])
    inputs = (blocks, flow_down("second", containers), _columns(xp, of_blocks), *around)
    return first, layer("second", hidden("blocks_again", *inputs))[:, 0] + first


def _sigmoid(xp: Any, values: Array) -> Array:
    return xp.tanh(values / 2) / 2 + 0.5


def _running_sum(xp: Any, values: Array) -> Array:
    return xp.concatenate([values[:1] * 0, xp.cumsum(values, 0)])


def _columns(xp: Any, columns: list[Array]) -> Array:
    matrix = xp.stack(columns, 1)
    return matrix.astype("float32") if hasattr(matrix, "astype") else matrix.float()
