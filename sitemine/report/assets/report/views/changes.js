import { facet, onlySaved, pageColumns, pageFacets, sectionColumn } from "../columns.js";
import { tablePart } from "../data.js";
import { badge, counted, element, note } from "../dom.js";
import { shortUrl, site, titleOf } from "../site.js";
import { table } from "../table.js";

const LONGEST_OPEN = 600;
const TAGS = { "+": "ins", "-": "del" };
const loadChanges = tablePart("changes");

function difference({ diff, moved_from: movedFrom, note: words }) {
  const lines = diff.split("\n").filter((line) => line && !line.startsWith("@@"));
  return [
    movedFrom && note(`It was at ${shortUrl(movedFrom)}`),
    words && note(words.replaceAll(`${site.origin}/`, "/")),
    lines.length > 0 &&
    element(
      "details",
      { open: diff.length < LONGEST_OPEN },
      element("summary", {}, counted(lines.length, "line")),
      element(
        "div",
        { className: "diff" },
        lines.map((line) => element(TAGS[line[0]] ?? "span", { dir: "auto" }, line.slice(1))),
      ),
    ),
  ];
}

export async function changesTable(keeps, more) {
  const { rows: all, signals, leftOut } = await loadChanges();
  const rows = all.filter(keeps);
  const isSignal = (row) => signals.includes(row.kind);
  return rows.length > 0 && table({
    noun: "change",
    rows,
    leftOut,
    columns: [
      {
        title: "Kind",
        value: (row) => row.kind,
        cell: (row) => badge(row.kind, isSignal(row) ? "error" : row.kind),
      },
      ...pageColumns("Page", (row) => row.url, (row) => row.title || titleOf(row.url)),
      sectionColumn((row) => row.url),
      {
        title: "What differs",
        value: (row) => row.diff || row.note,
        cell: difference,
        look: "wide",
      },
      onlySaved("Moved from", "moved_from"),
    ],
    facets: [
      facet("kind", "Kind", rows),
      facet("signal", "Is a signal", rows, (row) => (isSignal(row) ? "yes" : "no")),
      ...pageFacets(rows, (row) => [row.url]),
    ],
    ...more,
  });
}

export const changesView = async () => [await changesTable(() => true)];
