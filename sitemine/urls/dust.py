"""Dust: URLs that are not worth a request, and parameters that do not change a page."""

import re
from collections.abc import Iterable
from fnmatch import translate

from sitemine.urls.identity import is_web, origin

_EXTENSIONS = """
    apng avif bmp gif heic heif ico jfif jpeg jpg png psd svg svgz tif tiff webp aac aiff flac
    m4a mid midi mp3 oga ogg opus wav wma 3gp avi flv m3u8 m4v mkv mov mp4 mpeg mpg ogv swf webm
    wmv eot otf ttf woff woff2
    """.split()
_HOSTS = """
    bsky.app discord.com discord.gg facebook.com fb.com fb.me fb.watch flickr.com instagram.com
    linkedin.com lnkd.in pinterest.com reddit.com snapchat.com t.co t.me threads.com threads.net
    tiktok.com twitch.tv twitter.com vimeo.com vk.com wa.me weibo.com whatsapp.com x.com
    youtu.be youtube-nocookie.com youtube.com gmail.com hotmail.com mail.aol.com mail.google.com
    mail.proton.me outlook.com outlook.live.com outlook.office.com yahoo.com
    """.split()
_PARAMETERS = """
    utm_* mtm_* pk_campaign pk_kwd pk_medium pk_source hsa_* _ga _gl _hsenc _hsmi __hsfp __hssc
    __hstc dclid fbclid gad_source gbraid gclid gclsrc igshid mc_cid mc_eid mkt_tok msclkid
    srsltid ttclid twclid wbraid yclid aspsessionid* cfid cftoken jsessionid oscsid phpsessid
    sessid sessionid zenid pr_prod_strat pr_rec_id pr_rec_pid pr_ref_pid pr_seq
    """.split()
# These are as often the number of a story or a conference session, so the value must decide.
_SESSION_IF_TOKEN = ("sid", "session", "session_id")
# Shopify's search results have these. Without the first two, they may name a page.
_OF_SEARCH = ("_pos", "_ss", "_sid", "_psq", "_fid", "_v")
_TOKEN = re.compile(r"(?=.*[A-Za-z])(?=.*\d)[0-9A-Za-z]{16,}|[0-9a-f-]{32,}")
_PATH_PARAMETER = re.compile(r";([^=;/]+)=([^;/]*)")


class DustRules:
    """The built-in rules, with the user's. An entry that starts with `!` lifts a rule."""

    def __init__(
        self,
        *,
        extensions: Iterable[str] = (),
        hosts: Iterable[str] = (),
        parameters: Iterable[str] = (),
    ) -> None:
        added, lifted = _split(extension.replace(".", "") for extension in extensions)
        self._extensions = {*_EXTENSIONS, *added} - set(lifted)
        added, lifted = _split(hosts)
        self._hosts = dict.fromkeys((*_HOSTS, *added), True) | dict.fromkeys(lifted, False)
        added, lifted = _split(parameters)
        self._dust_names = _any_of([*_PARAMETERS, *added])
        self._kept_names = _any_of(lifted)

    def is_media(self, url: str) -> bool:
        name = url.partition("?")[0].rpartition("/")[2]
        # "File:Map.png" is a wiki's page about a picture.
        return (
            "." in name and ":" not in name and name.rpartition(".")[2].lower() in self._extensions
        )

    def is_dust_host(self, url: str) -> bool:
        """The rule for the host itself decides, or else the one for its nearest parent domain."""
        labels = origin(url).partition("://")[2].partition(":")[0].rstrip(".").split(".")
        domains = (".".join(labels[start:]) for start in range(len(labels)))
        return next((self._hosts[domain] for domain in domains if domain in self._hosts), False)

    def clean(self, url: str) -> str:
        """The URL without tracking and session parameters."""
        if ("?" not in url and ";" not in url) or not is_web(url):
            return url
        path, _, query = url.partition("?")
        path = _PATH_PARAMETER.sub(
            lambda match: "" if self._is_dust(*match.groups()) else match[0], path
        )
        pairs = [pair.partition("=") for pair in query.split("&")]
        is_result = {name for name, _, _ in pairs}.issuperset(_OF_SEARCH[:2])
        kept = "&".join(
            name + sign + value
            for name, sign, value in pairs
            if not self._is_dust(name, value, is_result=is_result)
        )
        return f"{path}?{kept}" if kept else path

    def _is_dust(self, name: str, value: str, *, is_result: bool = False) -> bool:
        name = name.lower()
        if self._kept_names.match(name):
            return False
        return bool(
            self._dust_names.match(name)
            or (is_result and name in _OF_SEARCH)
            or (name in _SESSION_IF_TOKEN and _TOKEN.fullmatch(value))
        )


def _split(entries: Iterable[str]) -> tuple[list[str], list[str]]:
    folded = [entry.lower() for entry in entries]
    added = [entry for entry in folded if not entry.startswith("!")]
    return added, [entry[1:] for entry in folded if entry.startswith("!")]


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "(?!)")
