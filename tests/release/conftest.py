import lzma
from pathlib import Path

import pytest


@pytest.fixture
def restore(work):
    """Put the kept database of a format in the workspace."""

    def restore_format(number):
        packed = Path(__file__).with_name(f"format_{number}.sqlite.xz").read_bytes()
        work.write(work.db.name, lzma.decompress(packed))
        return work

    return restore_format
