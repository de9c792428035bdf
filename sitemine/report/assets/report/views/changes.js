import { attachedColumns, facet, onlySaved, pageColumns, plain } from "../columns.js";
import { tablePart } from "../data.js";
import { badge, counted, element, note } from "../dom.js";
import { foldable } from "../place.js";
import { shortUrl, site, titleOf } from "../site.js";
import { table } from "../table.js";

const LONGEST_OPEN = 600;
const TAGS = { "+": "ins", "-": "del" };
const loadChanges = tablePart("changes");

function markedLine(pieces) {
  const [[sign, text]] = pieces;
  if (sign && pieces.length === 1) return element(TAGS[sign], { dir: "auto" }, text);
  return element(
    "span",
    { dir: "auto" },
    pieces.map(([sign, text]) => (sign ? element(TAGS[sign], {}, text) : text)),
  );
}

function difference({ url, diff, marked, moved_from: movedFrom, note: words }) {
  const details = marked.length > 0 && element(
    "details",
    { open: diff.length < LONGEST_OPEN },
    element("summary", {}, counted(marked.length, "line")),
    element("div", { className: "diff" }, marked.map(markedLine)),
  );
  return [
    movedFrom && note(`It was at ${shortUrl(movedFrom)}`),
    words && note(words.replaceAll(`${site.origin}/`, "/")),
    details && foldable(details, url),
  ];
}

export async function changesTable(keeps, more) {
  const { rows: all, signals, leftOut } = await loadChanges();
  const rows = all.filter(keeps);
  const isSignal = (row) => signals.includes(row.kind);
  return rows.length > 0 && table({
    noun: "difference",
    rows,
    leftOut,
    columns: [
      {
        title: "Kind",
        value: (row) => row.kind,
        cell: (row) => badge(row.kind, isSignal(row) ? "error" : row.kind),
      },
      ...pageColumns("Page", (row) => row.url, (row) => row.title || titleOf(row.url)),
      plain("Section", "section", { look: "words" }),
      {
        title: "What differs",
        value: (row) => row.diff || row.note,
        cell: difference,
        look: "wide",
      },
      ...attachedColumns((row) => row.url, site.attached.slice(0, 1)),
      onlySaved("Moved from", "moved_from"),
    ],
    facets: [
      facet("kind", "Kind", rows),
      facet("signal", "Is a signal", rows, (row) => (isSignal(row) ? "yes" : "no")),
      facet("section", "Section", rows),
    ],
    ...more,
  });
}

export const changesView = async () => [await changesTable(() => true)];
