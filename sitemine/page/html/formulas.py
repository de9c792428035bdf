"""Write MathML on one line, so that no two numbers run together."""

from sitemine.page.html.tree import Node, children

_DEEPEST = 40
_PATTERNS = {
    "mfrac": "{}/{}",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munder": "{}_{}",
    "munderover": "{}_{}^{}",
    "mroot": "{}^(1/{})",
}
_SIGNS = frozenset("/^_√")
_UNSEEN = frozenset({"annotation", "annotation-xml", "mphantom"})
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def formula_text(element: Node, depth: int = _DEEPEST) -> str:
    """Such as `(a+b)/2` and `x^2`."""
    tag, inside = element.tag or "", children(element)
    if tag in _UNSEEN:
        return ""
    if not inside or not depth:
        return element.text().strip().translate(_INVISIBLE_OPERATORS)
    parts = [formula_text(child, depth - 1) for child in inside]
    if (pattern := _PATTERNS.get(tag)) and pattern.count("{}") == len(parts):
        return pattern.format(*map(_grouped, parts))
    if tag == "mfenced":
        return f"({','.join(parts)})"
    text = last = ""
    for part in filter(None, parts):
        would_merge = (text[-1:].isdigit() and part[0].isdigit()) or (
            part[0].isalnum() and not _SIGNS.isdisjoint(last)
        )
        text += f" {part}" if text and (would_merge or tag in ("mtable", "mtr")) else part
        last = part
    return f"√{_grouped(text)}" if tag == "msqrt" else text


def _grouped(text: str) -> str:
    return text if len(text) < 2 or text.replace(".", "").isdigit() else f"({text})"
