"""A PDF's title: the one in its metadata, unless a program made that up."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_LONGEST_TITLE = 150
_OPENING_PARAGRAPHS = 30
_HIGHEST_PARAGRAPHS = 5
_JUNK = re.compile(
    r"""
    microsoft\ (?:office\ )?\w+\ -\ .*                     # What a printer driver writes
    | .*\.(?:docx?|dotx?|xlsx?|pptx?|pub|od[tspg]|rtf|txt|pdf|e?ps|dvi|tex|indd|qx[dp]|ai|cdr|psd
          |pages|fm|html?|md|jpe?g|png|tiff?|tmp|exe|zip|php|aspx?|cgi|xml|wpd)
    | \d[\w-]*\.[a-z]\w{1,3}
    | (?:[a-z]:\\|\\\\|/|file:|https?:|about:).*           # A path or an address
    | \S*_\S* | [0-9a-f-]{16,}                             # A file's name or an id
    | [(<\[]?(?:untitled(?:\ (?:document|presentation|spreadsheet|design))?|no\ title|title|unknown
        |unspecified|anonymous|none|null|(?:new\ |blank\ )?document|doc|book|sheet|slide|layout
        |(?:powerpoint\ )?presentation|print|scan(?:ned\ (?:document|image))?|dokument|unbenannt
        |sans\ titre|sin\ título|senza\ titolo|powerpoint-präsentation|présentation\ powerpoint
      )[\W\d]*
    | [\W\d_]*
    """,
    re.I | re.X,
)


class Opening(NamedTuple):
    """A paragraph of the first page."""

    text: str
    size: float
    baseline: float


def choose_title(declared: str, first_page: Sequence[Opening]) -> str:
    if not _JUNK.fullmatch(declared):
        return declared
    worded = [opening for opening in first_page if sum(map(str.isalpha, opening.text)) > 2]
    # What is at the top may be drawn last.
    highest = sorted(worded, key=lambda opening: -opening.baseline)[:_HIGHEST_PARAGRAPHS]
    short = [o for o in (*worded[:_OPENING_PARAGRAPHS], *highest) if len(o.text) <= _LONGEST_TITLE]
    text = max([*worded[:1], *short] or first_page, key=lambda opening: opening.size).text
    return text if len(text) <= _LONGEST_TITLE else f"{text[:_LONGEST_TITLE].rsplit(' ', 1)[0]}…"
