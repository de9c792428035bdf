"""The shipped weights were fitted on these pages, so this floor guards only against breakage."""

import gzip

from tests.support import needs


def test_the_main_text_of_every_fourth_page_matches_the_labels(evaluate, tmp_path):
    whole, part = needs.shared_data() / "data" / "text", tmp_path / "data" / "text"
    part.mkdir(parents=True)
    (part / "pages").symlink_to(whole / "pages")
    labels = gzip.decompress((whole / "labels.jsonl.gz").read_bytes()).splitlines(keepends=True)
    (part / "labels.jsonl.gz").write_bytes(gzip.compress(b"".join(labels[::4])))
    assert evaluate("text", "--data", part.parent)["f1"] >= 0.90
