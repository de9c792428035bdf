"""How sitemine introduces itself to servers."""

from scrapy.settings import BaseSettings

from sitemine.errors import UsageError
from sitemine.page.directives import ROBOT_NAME
from sitemine.version import __version__


def set_user_agent(settings: BaseSettings) -> None:
    """At the project's priority, so that the user's own USER_AGENT wins."""
    contact = str(settings.get("SITEMINE_CONTACT") or "").strip()
    if not (contact.isascii() and contact.isprintable()):
        raise UsageError("SITEMINE_CONTACT must be a URL or an e-mail address, in plain ASCII.")
    if not settings.getpriority("USER_AGENT"):
        note = f"+{contact}" if contact else "site mapper"
        settings.set("USER_AGENT", f"{ROBOT_NAME}/{__version__} ({note})", priority="project")
