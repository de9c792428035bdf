import re
from collections.abc import Iterable
from fnmatch import translate
from urllib.parse import unquote


class Patterns:
    """Pieces of a URL, as in robots.txt: `*` is any text, and a final `$` is the URL's end."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self.patterns = list(patterns)
        # fnmatch builds expressions that stay quick however many stars there are.
        self._expression = re.compile(
            "|".join(translate(_glob(p)) for p in self.patterns) or "(?!)"
        )

    def match(self, url: str) -> bool:
        return bool(self.patterns) and any(map(self._expression.match, {url, unquote(url)}))


def _glob(pattern: str) -> str:
    literal = re.sub(r"[?\[]", r"[\g<0>]", pattern)
    return f"*{literal[:-1]}" if pattern.endswith("$") else f"*{literal}*"
