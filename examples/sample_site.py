"""Build a small blog from sample_site.toml, as a CMS would: with categories, tags and paging.

It has three defects for the audit to find: a dead link, a post that was published twice, and a
link to a heading that is not there.
"""

import tomllib
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Any

PER_PAGE = 4
LAYOUT = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title} | {name}</title>{head}</head>
<body>
<header><a href="/">{name}</a><nav><ul>{menu}</ul></nav></header>
<main><h1>{heading}</h1>{body}</main>
<footer><p>The gate is open from dawn to dusk.</p><a href="/login/">Log in</a></footer>
</body></html>
"""

Post = dict[str, Any]


def read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def build(folder: Path, site: dict[str, Any] | None = None) -> None:
    site = site or read("sample_site")
    entries = [(address("category", name), name) for name in site["categories"]]
    entries += [(page["path"], page["title"]) for page in site["pages"] if page.get("in_menu")]
    menu = "".join(f"<li>{link(*entry)}</li>" for entry in entries)
    for path, title, heading, head, body in pages_of(site):
        file = folder / path.lstrip("/") / "index.html"
        file.parent.mkdir(parents=True, exist_ok=True)
        parts = {"title": escape(title), "heading": escape(heading), "head": head, "body": body}
        file.write_text(LAYOUT.format(name=site["name"], menu=menu, **parts), encoding="utf-8")


def pages_of(site: dict[str, Any]) -> Iterator[tuple[str, str, str, str, str]]:
    """The path, title, heading, meta tags and body of each."""
    posts = sorted(site["posts"], key=lambda post: post["date"], reverse=True)
    for post in posts:
        date = f'<meta property="article:published_time" content="{post["date"]}">'
        filed = [link(address("category", post["category"]), post["category"], "category tag")]
        filed += [link(address("tag", tag), tag, "tag") for tag in post["tags"]]
        body = f"<article>{paragraphs(post['text'])}<footer>{', '.join(filed)}</footer></article>"
        yield path_of(post), post["title"], post["title"], date, body
    for page in site["pages"]:
        yield page["path"], page["title"], page["title"], "", paragraphs(page["text"])
    login = '<form method="post"><input name="user"><input type="password" name="key"></form>'
    yield "/login/", "Log in", "Log in", '<meta name="robots" content="noindex">', login

    yield from paged("/", "Home", "News from the plots", site["welcome"], posts)
    for name, about in site["categories"].items():
        own = [post for post in posts if post["category"] == name]
        yield from paged(address("category", name), f"{name} Archives", name, about, own)
    for tag in sorted({tag for post in posts for tag in post["tags"]}):
        own = [post for post in posts if tag in post["tags"]]
        yield from paged(address("tag", tag), f"{tag} Archives", f"Tag: {tag}", "", own)


def paged(
    path: str, title: str, heading: str, about: str, posts: Sequence[Post]
) -> Iterator[tuple[str, str, str, str, str]]:
    for number, start in enumerate(range(0, len(posts), PER_PAGE), 1):
        body = paragraphs(about) + "".join(map(teaser, posts[start : start + PER_PAGE]))
        if start + PER_PAGE < len(posts):
            body += f"<nav>{link(f'{path}page/{number + 1}/', 'Older posts', 'next')}</nav>"
        if number == 1:
            yield path, title, heading, "", body
        else:
            yield f"{path}page/{number}/", f"{title}, page {number}", heading, "", body


def teaser(post: Post) -> str:
    opening = post["text"].partition(". ")[0]
    return f"<article><h2>{link(path_of(post), post['title'])}</h2><p>{opening}.</p></article>"


def paragraphs(text: str) -> str:
    """The text is ours, and may have links in it."""
    return "".join(f"<p>{part}</p>" for part in text.strip().split("\n\n") if part)


def path_of(post: Post) -> str:
    return address(str(post["date"].year), post["title"])


def address(folder: str, name: str) -> str:
    return f"/{folder}/{'-'.join(name.lower().split())}/"


def link(path: str, text: str, rel: str = "") -> str:
    relation = f' rel="{rel}"' if rel else ""
    return f'<a href="{path}"{relation}>{escape(text)}</a>'
