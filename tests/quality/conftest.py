import json

import pytest

from tests.support import needs


@pytest.fixture
def evaluate(work):
    """Score the product on the labelled data, and return the scores."""
    tools = needs.shared_data() / "tools"

    def scores(*arguments, tool="evaluate.py"):
        env = {"PYTHONWARNINGS": "", "SITEMINE_MODEL": None}
        done = work.run("python", tools / tool, *arguments, env=env)
        return json.loads(done.stdout.splitlines()[-1])

    return scores
