"""Ask the model of main text about a page's lines."""

import numpy as np

from sitemine_analysis.content.model import default_model
from sitemine_analysis.pages import Block, Kind, Outline, PageBlocks
from sitemine_analysis.topk.lines import Flattened

_KINDS = {tag: tag for tag in (*Kind.HEADINGS, "li", "dt", "pre")} | {"td": "tr", "th": "tr"}


def main_text_chances(page: Flattened, title: str) -> np.ndarray:
    """For each line, from 0 to 1."""
    blocks = [
        Block(
            line.text,
            _KINDS.get(page.boxes[line.box].tag, Kind.PARAGRAPH),
            page.boxes[line.box].zone,
            level=line.path.count("/li"),
            link_chars=len(line.link),
        )
        for line in page.lines
    ]
    outline = Outline(
        [box.names or box.tag for box in page.boxes],
        [box.parent for box in page.boxes],
        [box.start for box in page.boxes],
        [box.end for box in page.boxes],
        [line.box for line in page.lines],
    )
    (scores,) = default_model().score([PageBlocks(title, "", blocks, outline)])
    return np.frombuffer(scores, np.uint8) / 255
