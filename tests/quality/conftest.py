import json
from tempfile import TemporaryDirectory

import pytest

from tests.support import needs


@pytest.fixture
def evaluate(work):
    """Score the product on the labelled data, and return the scores."""
    tools = needs.shared_data() / "tools"

    def scores(*arguments, tool="evaluate.py"):
        # A MariaDB that starts deletes the temporary tables of any other in the same folder.
        with TemporaryDirectory(ignore_cleanup_errors=True) as own:
            env = {"PYTHONWARNINGS": "", "SITEMINE_MODEL": None, "TMPDIR": own}
            done = work.run("python", tools / tool, *arguments, env=env)
        return json.loads(done.stdout.splitlines()[-1])

    return scores
