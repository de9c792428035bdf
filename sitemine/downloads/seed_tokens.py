"""Tokens in the queries of seeds, such as `?access_token=…`. They are credentials too."""

import re
from collections import defaultdict

from sitemine.downloads.credentials import with_variables
from sitemine.downloads.redaction import Secret
from sitemine.errors import UsageError
from sitemine.urls.identity import host_key

# Not one that numbers a page or guards a form, which opens nothing.
_NAME = re.compile(
    r"(?!.*(?:page|next|continu|[cx]srf))"
    r"(?:.*(?:token|secret|passw(?:or)?d|signature|credential|bypass|jwt|apikey)"
    r"|(?:.*[\W_])?(?:key|auth|sig|pass|pwd|share))",
    re.I,
)
_PASSWORD = re.compile("pass|pwd|secret", re.I)
_PAIR = re.compile(r"(?<=[?&])([^=&]+)=([^&]+)")


class SeedTokens:
    def __init__(self) -> None:
        self.by_host: defaultdict[str, dict[tuple[str, str], Secret]] = defaultdict(dict)

    @property
    def marks(self) -> frozenset[str]:
        """What stands for each token in an address."""
        return frozenset(s.mark() for known in self.by_host.values() for s in known.values())

    def hide(self, url: str, *, is_typed: bool) -> str:
        """The seed with a mark for each token, which is kept for when it is requested.

        A token that is typed must be written `${NAME}`, as a password in an address is refused.
        """

        def mark(pair: re.Match[str]) -> str:
            name, written = pair.groups()
            # A file of URLs may be a stranger's, and must not read the environment.
            value = with_variables(written, "The seed") if is_typed else written
            if value == written and not _is_token(name, value):
                return pair[0]
            if value == written and is_typed:
                raise UsageError(
                    f"The seed's {name} looks like a secret, which other users could read. Put it "
                    f"in a variable of the environment, and write {name}=${{VARIABLE}} in 'quotes'."
                )
            known = self.by_host[host_key(url)]
            secret = known.setdefault(
                (name, value), Secret(f"token {len(known)}", value, parameter=name)
            )
            return f"{name}={secret.mark()}"

        return _PAIR.sub(mark, url) if "?" in url else url


def _is_token(name: str, value: str) -> bool:
    is_generated = not Secret("token", value).could_be_text
    return bool(_NAME.fullmatch(name) and (is_generated or _PASSWORD.search(name)))
