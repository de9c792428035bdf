"""Join the report's JavaScript modules into one script, since a file cannot import from itself.

Only `import { a, b } from "./x.js";` and `export` before a declaration are understood.
"""

import posixpath
import re
from collections.abc import Callable

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:function|const) (\w+))", re.MULTILINE)


def bundle(entries: list[str], read: Callable[[str], str]) -> str:
    """Each module runs once, in a scope of its own, after those that it imports."""
    parts: dict[str, str] = {}

    def add(name: str) -> str:
        def imported(match: re.Match[str]) -> str:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2]))
            return f"const {match[1]} = {add(path)};"

        variable = "module_" + re.sub(r"\W", "_", name)
        if name not in parts:
            source = _IMPORT.sub(imported, read(name))
            body, names = _EXPORT.sub("", source), ", ".join(_EXPORT.findall(source))
            parts[name] = f"const {variable} = (() => {{\n{body}return {{ {names} }};\n}})();"
        return variable

    for entry in entries:
        add(entry)
    return "\n".join(['"use strict";', *parts.values()]) if parts else ""
