"""What an analysis declares. See docs/contributing.md."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar

from sitemine.report.tabs import Tab
from sitemine.store.crawls import Crawl
from sitemine.store.results import SavedResult
from sitemine_analysis.text.fields import Field, Weighting

if TYPE_CHECKING:
    from sitemine.operations.site_results import SiteResults
    from sitemine.report.lines import Result

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Help:
    """Describes a parameter of a command's function, inside `Annotated`."""

    text: str
    metavar: str | None = None
    min: int | None = None


Fields = Annotated[
    str | Iterable[str] | None, Help(f"Which of {','.join(Field)} to read.", metavar="LIST")
]
AllPages = Annotated[bool, Help("Take archives and utility pages too.")]
Weights = Annotated[Weighting | str, Help("The form of TF-IDF.")]


@dataclass(frozen=True, slots=True, kw_only=True)
class Command:
    """Both `sitemine NAME` and `sitemine.open().NAME()`."""

    run: Callable[..., "Result"]
    """Takes the database, then the command's arguments, then its options by keyword.

    Each argument and option is annotated with a `Help`, except `site`, which stands for `--site`
    and for the site of `sitemine.open`. The docstring is the command's help.
    """
    examples: tuple[str, ...]
    activity: str
    """Shown beside the spinner."""
    formats: tuple[str, ...] = ()
    """Those beyond text, JSON and the table formats. Each is a method `to_FORMAT` of the result."""
    pools_sites: bool = True
    """Whether the help offers `--site all`: for one corpus of all sites, or each site in turn."""
    uses_shards: bool = False
    """Whether a Dask cluster can share the work, so that the command has `--scheduler`."""


class Process(Enum):
    """Where the report on a large site runs an analysis."""

    MAIN = auto()
    WITH_CORPUS = auto()
    """In a child process, whose analyses share one corpus. That corpus has no links."""
    WITHOUT_CORPUS = auto()
    """In a child process for the analyses that read the database themselves."""


@dataclass(frozen=True, slots=True, kw_only=True)
class DefaultRun(Generic[_T]):
    """The analysis of one whole site with default options, which the report and SQL use."""

    views: tuple[str, ...]
    """A query that names one of these runs the analysis first, unless a result is saved."""
    compute: Callable[["SiteResults"], _T]
    """Computes the result, and saves it."""
    load: Callable[[SavedResult, Crawl], _T | None]
    """Reads a saved result back. None if its options make it unfit for the report."""
    activity: str
    """Shown beside the report's spinner."""
    tabs: tuple[Tab, ...] = ()
    order: int = 100
    """Analyses run, and their tabs stand, in this order and then by name."""
    process: Process = Process.MAIN


@dataclass(frozen=True, slots=True, kw_only=True)
class Analysis:
    """The `ANALYSIS` of a module in `operations.analyses`.

    The module's name is that of the command and the method, and the `kind` of its saved results.
    """

    command: Command | None = None
    default: DefaultRun[Any] | None = None
