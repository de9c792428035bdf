"""A PDF's title: the one in its metadata, unless a program made that up."""

import re
from collections.abc import Sequence

_LONGEST_TITLE = 150
_OPENING_PARAGRAPHS = 30
_JUNK = re.compile(
    r"""
    microsoft\ (?:office\ )?\w+\ -\ .*                     # What a printer driver writes
    | .*\.(?:docx?|dotx?|xlsx?|pptx?|pub|od[tspg]|rtf|txt|pdf|e?ps|dvi|tex|indd|qx[dp]|ai|cdr|psd
          |pages|fm|html?|md|jpe?g|png|tiff?|tmp)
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


def choose_title(declared: str, first_page: Sequence[tuple[str, float]]) -> str:
    """`first_page` has the text and the type's size of each paragraph there."""
    if not _JUNK.fullmatch(declared):
        return declared
    worded = [pair for pair in first_page if sum(map(str.isalpha, pair[0])) > 2]
    short = [pair for pair in worded[:_OPENING_PARAGRAPHS] if len(pair[0]) <= _LONGEST_TITLE]
    text, _ = max([*worded[:1], *short] or first_page, key=lambda pair: pair[1])
    return text if len(text) <= _LONGEST_TITLE else f"{text[:_LONGEST_TITLE].rsplit(' ', 1)[0]}…"
