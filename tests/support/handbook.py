"""A small site, made from handbook.toml. Its URLs are flat, so only its links show its shape."""

import tomllib
from html import escape
from pathlib import Path

LAYOUT = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title} | Spoke and Spanner</title></head>
<body>
<div class="top"><a href="index.html">Spoke and Spanner</a> <ul>{menu}</ul></div>
<div class="page"><h1>{title}</h1>{text}<ul>{contents}</ul></div>
<div class="bottom"><p>The workshop is open on Saturdays, and everyone is welcome.</p>
<a href="https://www.youtube.com/">Videos</a> <a href="index.html?utm_source=footer">Home</a></div>
</body></html>
"""


def pages():
    """The HTML, by path."""
    texts = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

    def links(parent):
        return "".join(
            f'<li><a href="{name}.html">{escape(page["title"])}</a></li>'
            for name, page in texts.items()
            if page.get("parent") == parent
        )

    site = {}
    for name, page in sorted(texts.items()):
        text = "".join(f"<p>{escape(part)}</p>" for part in page["text"].strip().split("\n\n"))
        site[f"/{name}.html"] = LAYOUT.format(
            title=escape(page["title"]), menu=links("index"), text=text, contents=links(name)
        )
    return site
