"""Build a small site from sample_site.toml. Its URLs are flat, so only its links show its shape."""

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


def build(folder: Path) -> None:
    pages = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

    def links(parent: str) -> str:
        return "".join(
            f'<li><a href="{name}.html">{escape(page["title"])}</a></li>'
            for name, page in pages.items()
            if page.get("parent") == parent
        )

    folder.mkdir(parents=True)
    for name, page in pages.items():
        text = "".join(f"<p>{escape(part)}</p>" for part in page["text"].strip().split("\n\n"))
        html = LAYOUT.format(
            title=escape(page["title"]), menu=links("index"), text=text, contents=links(name)
        )
        (folder / f"{name}.html").write_text(html, encoding="utf-8")
