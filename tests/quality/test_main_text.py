"""The shipped weights were fitted on these pages, so this floor guards only against breakage."""


def test_the_main_text_matches_the_labels(evaluate):
    assert evaluate("text")["f1"] >= 0.90
