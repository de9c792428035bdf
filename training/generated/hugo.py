"""What the Hugo sites share: the command, the configuration and front matter."""

import json

from training.generated.blueprint import THEMES, Blueprint


def hugo_site(theme: str, **settings: object) -> Blueprint:
    config = {
        "baseURL": "/",
        "theme": [theme, "base"],
        "themesDir": str(THEMES),
        # Feeds and sitemaps need an absolute address, which a site served from any port lacks.
        "disableKinds": ["RSS", "sitemap"],
        **settings,
    }
    return Blueprint(command=("hugo", "--destination"), files={"config.json": json.dumps(config)})


def source(title: str, body: str, **front_matter: object) -> str:
    return f"{json.dumps({'title': title, **front_matter})}\n\n{body}"
