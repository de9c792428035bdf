import pytest


@pytest.fixture
def visit(browser):
    """Open a file in a new tab, whose `problems` are its errors and its requests."""

    def open_file(path, **options):
        tab = browser.new_page(**options)
        tab.problems = []
        tab.on("console", lambda message: tab.problems.append(message.text))
        tab.on("pageerror", lambda error: tab.problems.append(error))
        tab.goto(path.as_uri())
        tab.on("request", lambda request: tab.problems.append(request.url))
        return tab

    return open_file
