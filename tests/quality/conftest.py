import json

import pytest

from tests.support import needs


@pytest.fixture
def evaluate(work):
    """Score the product on the labelled data, and return the scores."""
    script = needs.shared_data() / "tools" / "evaluate.py"

    def scores(*arguments):
        done = work.run("python", script, *arguments, env={"PYTHONWARNINGS": ""})
        return json.loads(done.stdout.splitlines()[-1])

    return scores
