"""What some tests need from outside the checkout. Missing, it skips them, but fails CI."""

import os
import shutil

import pytest

from tests.support.workspace import ROOT


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(
        f"needs {names[0]} on PATH"
    )


def shared_data():
    folder = ROOT.parent / "shared"
    if not (folder / "tools" / "evaluate.py").exists():
        missing("needs the evaluation data in ../shared")
    return folder
