"""Draw a dendrogram, with its leaves down the right side."""

from sitemine.output.html import render_fragment
from sitemine.output.lines import shortened
from sitemine_analysis.clusters.model import Branch

_ROW, _LEFT, _TOP, _TREE_WIDTH, _WIDTH = 20, 24, 52, 400, 860


def draw_dendrogram(root: Branch) -> str:
    def highest_similarity(branch: Branch) -> float:
        return (
            max([branch.similarity, *map(highest_similarity, branch.children)])
            if branch.children
            else 0.0
        )

    scale = min(1.0, round(highest_similarity(root) + 0.06, 1))
    leaves: list[tuple[float, str, int]] = []
    strokes: list[str] = []

    def draw(branch: Branch) -> tuple[float, float]:
        if not branch.children:
            leaves.append((_TOP + _ROW * len(leaves), shortened(branch.label, 52), branch.size))
            return _LEFT + _TREE_WIDTH, leaves[-1][0]
        (x1, y1), (x2, y2) = map(draw, branch.children)
        x = _LEFT + _TREE_WIDTH * max(0.0, branch.similarity) / scale
        strokes.append(f"M{x1:.1f} {y1:.1f}H{x:.1f}V{y2:.1f}H{x2:.1f}")
        return x, (y1 + y2) / 2

    draw(root)
    return render_fragment(
        "dendrogram.svg",
        width=_WIDTH,
        height=_TOP + _ROW * len(leaves),
        path="".join(strokes),
        leaves=leaves,
        label_x=_LEFT + _TREE_WIDTH + 6,
        ticks=[(_LEFT + _TREE_WIDTH * step / 4, f"{scale * step / 4:.3g}") for step in range(5)],
    )
