"""Run the examples of a page of the manual."""

import re
import shlex

from tests.support.workspace import ROOT


class Example:
    """The code under one heading. A Python block starts with a comment that names its file."""

    def __init__(self, page, heading, replacements):
        text = (ROOT / "docs" / page).read_text(encoding="utf-8")
        section = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
        for old, new in replacements.items():
            section = section.replace(old, new)
        self.files = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", section, re.S))
        scripts = re.findall(r"```sh\n(.*?)```", section, re.S)
        self.commands = [shlex.split(line) for lines in scripts for line in lines.splitlines()]

    def run(self, work):
        """In a project of the example's own settings, if it has any. Returns the last result."""
        for name, code in self.files.items():
            work.write(name, code)
        env = {"SCRAPY_SETTINGS_MODULE": None} if self.files else {}
        if "settings.py" in self.files:
            work.write("scrapy.cfg", "[settings]\ndefault = settings\n")
        return [work.run(*command, env=env) for command in self.commands][-1]
