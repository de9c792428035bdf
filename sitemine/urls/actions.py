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

from sitemine.urls.identity import path_of

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _words(*kinds: str) -> frozenset[str]:
    lists = (language.get(kind, "") for language in _WORDS.values() for kind in kinds)
    return frozenset(" ".join(lists).split())


_LEAVING = _words("leaving")
_LEAVING_ENDINGS = tuple(_LEAVING)
_ACTING = _words("leaving", "buying", "acting")
_BUYING = _words("buying")
_WITH_ID = _ACTING | _words("with_id")
_VERBS = _WITH_ID | _words("commands")
_CARTS = _words("carts")
_OWNED = _words("owned")
_MANUALS = _words("manuals")
_SUBJECT_FOLDERS = _words("manuals", "articles")
_NAMING = _words("manuals", "articles", "people")
_ENTERING = _words("entering")
_ADMINISTRATION = _words("administration")
_ADMINISTRATION_AT_ROOT = _words("administration_at_root")

# A command may run its verb and its object together, as "trashcomment" does. "Deleted" is a view.
_RUN_TOGETHER = re.compile(rf"(?:{'|'.join(sorted(_WITH_ID))})(?!ing|e[dt]|d?l).{{4,}}")
_WORD = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])|\d+")
# "Annonce" is French for a small ad.
_NONCE_NAME = re.compile(
    r"(?<!an)nonce|[cx]srf|sesskey|authenticity|verificationtoken|^form(?:key|hash)$"
)
_HASH = re.compile("[0-9a-f]{32}")
_TOKEN_NAME = re.compile(r"(?:security|form|user|session|action)?token")
_GENERATED = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.\\-]{8,}")
_ID = re.compile(r"\d+|[0-9a-f]{8}-[0-9a-f-]{27}|(?=.*\d)(?=.*[A-Za-z])[0-9A-Za-z]{12,}")
_ID_NAME = re.compile(r".*ids?|pk|key|code|hash|token|email|item|post|product|sku|user|comment")
_COMMAND_NAME = re.compile(r".*action|a|act|cmd|command|do|func|mode|op|operation|task|\w*ajax")
_SEARCH_NAME = re.compile(r"search|s|query|keywords?|term|text")
_RETURN_NAME = re.compile(r".*(?:redirect|return|refer|dest|url|uri).*|next|continue|from|back")
_ENDS_IN_DATE = re.compile(r"(?:19|20)\d\d(?:/\d\d?){1,2}$")
_LANGUAGE = re.compile("[A-Za-z]{2}(?:[-_][A-Za-z]{2,4})?")
_SCRIPT_ENDINGS = ("php", "asp", "aspx", "ashx", "jsp", "cgi", "pl", "cfm", "do", "action")
_DOCUMENT_ENDINGS = ("html", "htm", "xhtml", "md", "txt", "pdf")
# A plain "method=post" is as likely to be a way of delivery.
_CHANGING_METHODS = {"_method": ("post", "put", "patch", "delete"), "method": ("put", "delete")}
_LONGEST_PHRASE = 4
_KEY_FOLDERS = ("formkey", "nonce")
_SEPARATOR = re.compile("[/:]")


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
    if not query and not any(map(_may_be_verb, _SEPARATOR.split(unquote(path)))):
        return None
    parameters = parse_qsl(query.replace(";", "&"), keep_blank_values=True)
    pairs = [(_name(name), value) for name, value in parameters]
    is_signed = any(name.joined == "hash" and _GENERATED.fullmatch(value) for name, value in pairs)
    has_id = any(_ID_NAME.fullmatch(name.joined) and value for name, value in pairs)
    for name, value in pairs:
        if _is_nonce(name, value) or (is_signed and name.joined in _VERBS):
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
    if segments and segments[0].joined in _ADMINISTRATION_AT_ROOT:
        return True
    for at, segment in enumerate(segments):
        # A plain word may be a subject or a user's name. One like "wp-admin" never is.
        is_named = any(not _NAMING.isdisjoint(folder.words) for folder in segments[:at])
        if segment.joined in _ADMINISTRATION and not (is_named and segment.text.isalpha()):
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
    # A login may have steps of its own, as in /login/identifier.
    return any(step.joined in _ENTERING for route in (segments, *routes) for step in route[-2:])


def _is_nonce(name: _Name, value: str) -> bool:
    if _NONCE_NAME.search(name.joined):
        return bool(value)
    if _TOKEN_NAME.fullmatch(name.joined):
        return bool(_GENERATED.fullmatch(value))
    # Some CMSs make the nonce the parameter's name.
    has_made_up_name = re.fullmatch(r"(?=.*\d)[0-9a-f]{7,32}", name.text)
    return bool(has_made_up_name and _HASH.fullmatch(name.text if value == "1" else value))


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
    if _ID.fullmatch(value):
        # "remove_item=7" has an object, and "remove_duplicates=1" may be an option of a view.
        is_verb = name.starts_with(_ACTING) or name.joined in _WITH_ID or name.joined == "add"
        return is_verb and (has_credentials or has_id or value not in ("0", "1"))
    if name.joined == "vote":
        return True
    if _SEARCH_NAME.fullmatch(name.joined) or _RETURN_NAME.fullmatch(name.joined):
        return False
    if "/" in value or ":" in value:
        # A front controller takes its route as a parameter.
        return bool(_verb_in(value, has_id=has_id, has_credentials=has_credentials))
    verbs = _ACTING if has_id else _LEAVING
    return name.joined not in ("q", "title", "tag") and _name(value).joined in verbs


@lru_cache(maxsize=4096)
def _may_be_verb(text: str) -> bool:
    """False of nearly every segment of a path, which spares most URLs a closer look."""
    segment = _name(text)
    return segment.joined in _KEY_FOLDERS or segment.starts_with(_VERBS) or _ends_leaving(segment)


def _verb_in(path: str, *, has_id: bool, has_credentials: bool) -> str | None:
    segments = _segments(path)
    for at, segment in enumerate(segments):
        before, after = segments[:at], segments[at + 1 :]
        if after and segment.joined in _KEY_FOLDERS and _GENERATED.fullmatch(after[0].text):
            return segment.text
        if segment.starts_with(_VERBS) or _ends_leaving(segment):
            use = _Use(before, segment, after, has_id)
            if use.acts() or (has_credentials and use.may_act()):
                return segment.text
    return None


class _Use(NamedTuple):
    """A verb in a path, with the segments around it."""

    before: list[_Name]
    verb: _Name
    after: list[_Name]
    has_id: bool
    """Whether the query names a record."""

    def acts(self) -> bool:
        before, verb, after, has_id = self
        parent = before[-1].joined if before else ""
        if has_id and not after and verb.joined in _WITH_ID and parent not in _NAMING - _MANUALS:
            return True
        if self._is_document() or self._is_in(_MANUALS):
            return _ends_leaving(verb) and verb.ending in _SCRIPT_ENDINGS
        if parent == "special":
            # A wiki's namespace of functions.
            return _ends_leaving(verb)
        if self._follows_id() and verb.joined in _WITH_ID:
            return True
        if self._is_in(_SUBJECT_FOLDERS):
            return verb.joined in _ACTING and self._leads_id()
        if verb.joined in _BUYING or (parent in _CARTS and verb.joined in _VERBS):
            return True
        if parent in _OWNED and self._is_command():
            return True
        if _ends_leaving(verb):
            is_at_root = all(_LANGUAGE.fullmatch(folder.text) for folder in before)
            return self._is_command() and (is_at_root or verb.ending in _SCRIPT_ENDINGS)
        if verb.joined in _ACTING and verb.ending in _SCRIPT_ENDINGS:
            return True
        # A slug has hyphens, and the name of a function has none.
        is_function = verb.starts_with(_ACTING) and "-" not in verb.text
        if self._leads_id():
            return is_function or verb.joined in _WITH_ID
        return (is_function and self._follows_id()) or (has_id and self._is_command())

    def may_act(self) -> bool:
        before, verb, after, _ = self
        # After a script, as in /index.php/Help:Delete, comes the title of a page.
        is_title = any(folder.ending for folder in before)
        if self._is_document():
            return verb.joined in _LEAVING and all(f.joined in _OWNED for f in before)
        if self._follows_id():
            return verb.joined in _VERBS
        if self._is_in(_SUBJECT_FOLDERS):
            is_of_post = len(before[-1].words) > 1 and not self._is_in(_MANUALS)
            return verb.joined in _ACTING and (self._leads_id() or (is_of_post and not after))
        if after:
            has_object = self._leads_id() or (bool(before) and verb.joined in _ACTING)
            return self._is_command() and has_object and len(after) == 1
        is_bare = bool(before) and verb.joined in _ACTING
        return not is_title and (is_bare or (_ends_leaving(verb) and self._is_command()))

    def _is_command(self) -> bool:
        """True of "delete" and "delete-account", and false of a sentence."""
        verb = self.verb
        if _ends_leaving(verb):
            is_short = verb.joined in _LEAVING or verb.words[0] in _OWNED or "-" not in verb.text
            return is_short and not self.after
        return verb.joined in _ACTING or (verb.starts_with(_ACTING) and len(verb.words) == 2)

    def _is_in(self, folders: frozenset[str]) -> bool:
        return any(folder.joined in folders for folder in self.before)

    def _is_document(self) -> bool:
        is_post = _ENDS_IN_DATE.search("/".join(folder.text for folder in self.before))
        return bool(is_post) or (self.after or [self.verb])[-1].ending in _DOCUMENT_ENDINGS

    def _follows_id(self) -> bool:
        return bool(self.before and not self.after and _ID.fullmatch(self.before[-1].text))

    def _leads_id(self) -> bool:
        text = self.after[0].text if self.after else ""
        is_year = self.verb.joined not in _ACTING and re.fullmatch(r"(?:19|20)\d\d", text)
        return bool(_ID.fullmatch(text) or "@" in text) and not is_year


def _ends_leaving(name: _Name) -> bool:
    return name.joined.endswith(_LEAVING_ENDINGS)


def _segments(path: str) -> list[_Name]:
    return [_name(part) for part in _SEPARATOR.split(unquote(path)) if part]


@lru_cache(maxsize=4096)
def _name(text: str) -> _Name:
    stem, _, ending = text.rpartition(".")
    if ending.lower() not in (*_SCRIPT_ENDINGS, *_DOCUMENT_ENDINGS, "js", "json") or not stem:
        stem, ending = text, ""
    plain = unicodedata.normalize("NFKD", stem[:200]).encode("ascii", "ignore").decode()
    words = [word.lower() for word in _WORD.findall(plain)]
    return _Name(text, words, "".join(words), ending.lower())
