"""Score search on plain questions about real sites, with the model and by words alone.

The questions and their answers, in `questions.tsv`, are model-labelled. An answer is the start of
a page's path. The score is the share of questions with the answer among the first three results.
"""

import csv
import os
from collections import defaultdict
from pathlib import Path
from statistics import mean

import sitemine
from training import real_sites

_ENGLISH = ("freepress", "leahall", "level7", "madison", "whirlwind")


def main() -> None:
    with Path(__file__).with_name("questions.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    for model in (os.environ.get("SITEMINE_MODEL", ""), "none"):
        os.environ["SITEMINE_MODEL"] = model
        right: defaultdict[str, list[bool]] = defaultdict(list)
        for case in cases:
            hits = sitemine.open(real_sites.crawled(case["site"])).search(case["question"], limit=3)
            found = any(real_sites.path_of(hit["url"]).startswith(case["answer"]) for hit in hits)
            right["English" if case["site"] in _ENGLISH else "other languages"].append(found)
        scores = (f"{name} {mean(own):.2f} of {len(own)}" for name, own in right.items())
        print(f"{model or 'the default model'}: {', '.join(scores)}")


if __name__ == "__main__":
    main()
