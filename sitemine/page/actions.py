"""Tell from an address that it acts, logs in or administers, by conventions that CMSs share.

A verb alone is no proof, since manuals and blogs have pages about deleting and logging out.
It takes a verb in the place of a command, or with something to act on.
"""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from sitemine.page.urls import path_of

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _words(*kinds: str) -> frozenset[str]:
    lists = (language.get(kind, "") for language in _WORDS.values() for kind in kinds)
    return frozenset(" ".join(lists).split())


_LEAVING = _words("leaving")
_LEAVING_ENDINGS = tuple(_LEAVING)
_ACTING = _words("leaving", "acting")
_VERBS = _words("leaving", "acting", "doubtful")
_OWNED = _words("owned")
_MANUALS = _words("manuals")
_SUBJECT_FOLDERS = _words("manuals", "articles")
_NAMING = _words("manuals", "articles", "people")
_ENTERING = _words("entering")
_ADMINISTRATION = _words("administration")

# A command may run its verb and its object together, as "trashcomment" does. "Deleted" is a view.
_RUN_TOGETHER = re.compile(rf"(?:{'|'.join(sorted(_ACTING))})(?!ing).{{4,}}")
_WORD = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])|\d+")
_NONCE_NAME = re.compile(r"nonce|[cx]srf|sesskey|authenticity|verificationtoken|^form(?:key|hash)$")
_TOKEN_NAME = re.compile(r"(?:security|form|user|session|action)?token")
_GENERATED = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.\\-]{8,}")
_ID = re.compile(r"\d+|[0-9a-f]{8}-[0-9a-f-]{27}|(?=.*\d)(?=.*[A-Za-z])[0-9A-Za-z]{12,}")
_ID_NAME = re.compile(r".*ids?|pk|key|code|hash|token|email|item|post|product|sku|user|comment")
_COMMAND_NAME = re.compile(r".*action|a|act|cmd|command|do|func|mode|op|operation|task|\w*ajax")
_SEARCH_NAME = re.compile(r"search|s|query|keywords?|term|text")
_RETURN_NAME = re.compile(r".*(?:redirect|return|refer|dest|url|uri).*|next|continue|from|back")
_DATE = re.compile(r"/(?:19|20)\d\d/\d\d?/")
_SCRIPT_ENDINGS = ("php", "asp", "aspx", "ashx", "jsp", "cgi", "pl", "cfm", "do", "action")
_DOCUMENT_ENDINGS = ("html", "htm", "xhtml", "md", "txt", "pdf")
# A plain "method=post" is as likely to be a way of delivery.
_CHANGING_METHODS = {"_method": ("post", "put", "patch", "delete"), "method": ("put", "delete")}
_LONGEST_PHRASE = 4


class _Name(NamedTuple):
    """A segment of a path, or the name or the value of a parameter."""

    text: str
    words: list[str]
    joined: str
    ending: str

    def starts_with(self, verbs: frozenset[str]) -> bool:
        counts = range(1, len(self.words) + 1) if len(self.words) <= _LONGEST_PHRASE else ()
        return any("".join(self.words[:count]) in verbs for count in counts)


def action_in(url: str, *, has_credentials: bool = False) -> str | None:
    """What shows that a request for this URL would change something. None of a page.

    With credentials more is at stake, and less proof is needed.
    """
    path, _, query = path_of(url).partition("?")
    pairs = [(_name(name), value) for name, value in parse_qsl(query, keep_blank_values=True)]
    has_id = any(_ID_NAME.fullmatch(name.joined) and value for name, value in pairs)
    for name, value in pairs:
        if _is_nonce(name, value):
            return "it carries a nonce"
        if value.lower() in _CHANGING_METHODS.get(name.text.lower(), ()):
            return "it names a method"
        if _parameter_acts(name, value, has_id=has_id, has_credentials=has_credentials):
            return f"its parameter {name.text[:40]} names an action"
    verb = _verb_in(path, has_id=has_id, has_credentials=has_credentials)
    return verb and f"its path says {verb[:40]}"


def is_administration(url: str) -> bool:
    path, _, query = path_of(url).partition("?")
    segments = _segments(path)
    if segments and segments[-1].ending in _DOCUMENT_ENDINGS:
        return False
    for at, segment in enumerate(segments):
        # A plain word may be a subject or a user's name. One like "wp-admin" never is.
        is_subject = segment.text.isalpha() and any(s.joined in _NAMING for s in segments[:at])
        if segment.joined in _ADMINISTRATION and not is_subject:
            return True
    commands = (value for name, value in parse_qsl(query) if _COMMAND_NAME.fullmatch(name))
    return not _ADMINISTRATION.isdisjoint(commands)


def is_login_address(url: str) -> bool:
    path, _, query = path_of(url).partition("?")
    segments = _segments(path)
    if any(segment.joined in _MANUALS for segment in segments):
        return False
    routes = (
        _segments(value)
        for name, value in parse_qsl(query)
        if not _RETURN_NAME.fullmatch(name.lower()) and not _SEARCH_NAME.fullmatch(name)
    )
    return any(route[-1].joined in _ENTERING for route in (segments, *routes) if route)


def _is_nonce(name: _Name, value: str) -> bool:
    if _NONCE_NAME.search(name.joined):
        return bool(value)
    if _TOKEN_NAME.fullmatch(name.joined):
        return bool(_GENERATED.fullmatch(value))
    # Some CMSs make the nonce the parameter's name.
    return value == "1" and re.fullmatch("[0-9a-f]{32}", name.text) is not None


def _parameter_acts(name: _Name, value: str, *, has_id: bool, has_credentials: bool) -> bool:
    if _COMMAND_NAME.fullmatch(name.joined):
        commands = [_name(part) for part in re.split("[./]", value)]
        return any(
            command.starts_with(_VERBS)
            or _RUN_TOGETHER.fullmatch(command.joined)
            or not _ACTING.isdisjoint(command.words[-1:])
            for command in commands
        )
    if name.joined in _ACTING or _ends_leaving(name):
        return True
    if _ID.fullmatch(value) and value not in ("0", "1"):
        # "remove_item=7" has an object, and "remove_duplicates=1" is an option of a view.
        return name.starts_with(_ACTING) or name.joined in ("add", "del", "like")
    if _SEARCH_NAME.fullmatch(name.joined) or _RETURN_NAME.fullmatch(name.joined):
        return False
    if "/" in value or ":" in value:
        # A front controller takes its route as a parameter.
        return bool(_verb_in(value, has_id=has_id, has_credentials=has_credentials))
    return name.joined not in ("q", "title", "tag") and _name(value).joined in _LEAVING


def _verb_in(path: str, *, has_id: bool, has_credentials: bool) -> str | None:
    segments = _segments(path)
    if not has_id and segments and segments[-1].ending in _DOCUMENT_ENDINGS:
        return None
    for at, segment in enumerate(segments):
        if segment.joined in _MANUALS:
            return None
        before, after = segments[:at], segments[at + 1 :]
        if after and segment.joined in ("formkey", "nonce") and _GENERATED.fullmatch(after[0].text):
            return segment.text
        is_candidate = segment.starts_with(_VERBS) or _ends_leaving(segment)
        if is_candidate and not _DATE.search(path):
            is_sure = _acts_for_sure(before, segment, after, has_id=has_id)
            if is_sure or (has_credentials and _may_act(before, segment, after)):
                return segment.text
    return None


def _acts_for_sure(before: list[_Name], verb: _Name, after: list[_Name], *, has_id: bool) -> bool:
    is_alone = verb.joined in _VERBS
    follows_id = bool(before and _ID.fullmatch(before[-1].text)) and not after
    leads_id = bool(after and _is_record(after[0].text))
    is_owned = bool(before and before[-1].joined in _OWNED)
    if is_alone and follows_id:
        return True
    if [folder.joined for folder in before[-1:]] == ["special"]:
        # A wiki's namespace of functions.
        return _ends_leaving(verb)
    if any(folder.joined in _SUBJECT_FOLDERS for folder in before):
        return verb.joined in _ACTING and (has_id or leads_id)
    if is_owned and (is_alone or verb.starts_with(_ACTING) or _ends_leaving(verb)):
        return True
    if _ends_leaving(verb):
        is_at_root = all(len(folder.text) <= 2 for folder in before)
        is_short = is_alone or verb.words[0] in _OWNED
        return is_short and not after and (is_at_root or verb.ending in _SCRIPT_ENDINGS)
    if verb.joined in _ACTING:
        return has_id or leads_id or verb.ending in _SCRIPT_ENDINGS
    # A slug has hyphens, and the name of a function has none.
    is_function = "-" not in verb.text and (follows_id or leads_id)
    return verb.starts_with(_ACTING) and (is_function or (has_id and not after))


def _may_act(before: list[_Name], verb: _Name, after: list[_Name]) -> bool:
    if any(folder.joined in _SUBJECT_FOLDERS for folder in before):
        return False
    if after:
        is_command = verb.joined in _VERBS or (verb.starts_with(_ACTING) and len(verb.words) == 2)
        return is_command and len(after) == 1 and _is_record(after[0].text)
    # After a script, as in /index.php/Trash, comes the title of a page.
    has_owner = bool(before) and not before[-1].ending
    return verb.joined in _LEAVING or (has_owner and verb.joined in _ACTING)


def _ends_leaving(name: _Name) -> bool:
    return name.joined.endswith(_LEAVING_ENDINGS)


def _is_record(text: str) -> bool:
    """An id, but not a year, as in /vote/2024."""
    return bool(_ID.fullmatch(text)) and not re.fullmatch(r"(?:19|20)\d\d", text)


def _segments(path: str) -> list[_Name]:
    return [_name(part) for part in re.split("[/:]", unquote(path)) if part]


@lru_cache(maxsize=4096)
def _name(text: str) -> _Name:
    stem, _, ending = text.rpartition(".")
    if ending.lower() not in (*_SCRIPT_ENDINGS, *_DOCUMENT_ENDINGS, "js", "json") or not stem:
        stem, ending = text, ""
    plain = unicodedata.normalize("NFKD", stem[:200]).encode("ascii", "ignore").decode()
    words = [word.lower() for word in _WORD.findall(plain)]
    return _Name(text, words, "".join(words), ending.lower())
