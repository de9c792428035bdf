// Pages that compete or overlap, links to add, and gaps.
import { attachedColumns, facet, numeric, pageColumns, pageFacets, plain } from "../columns.js";
import { once, part, rowsOf } from "../data.js";
import { badge, element, heading, note } from "../dom.js";
import { liveLink, site } from "../site.js";
import { table } from "../table.js";

const loadAdvice = once(() => part("advice"));
const percent = (title, name) => ({
  title,
  value: (row) => Math.round(100 * row[name]),
  isNumber: true,
});

export async function overlapTable(keeps, more) {
  const { overlap } = await loadAdvice();
  const rows = rowsOf(overlap).filter(keeps);
  return table({
    noun: "overlap",
    key: "overlap.",
    rows,
    leftOut: overlap.leftOut,
    columns: [
      ...pageColumns("Page", (row) => row.url),
      plain("Kind", "kind"),
      ...pageColumns("Repeats", (row) => row.other_url),
      percent("% of its text", "share"),
      plain("A shared passage", "passage", { look: "wide quiet" }),
    ],
    facets: [facet("kind", "Kind", rows), ...pageFacets(rows, (row) => [row.url, row.other_url])],
    ...more,
  });
}

function competingTable(rows) {
  const verdict = (row) => (row.url === row.keep ? "keep" : "merge");
  return table({
    noun: "competing page",
    key: "competing.",
    rows,
    empty: "No pages compete.",
    columns: [
      plain("Subject", "subject", { look: "words" }),
      {
        title: "Advice",
        value: verdict,
        cell: (row) => badge(verdict(row), row.url === row.keep ? "added" : "notice"),
      },
      ...pageColumns("Page", (row) => row.url),
      percent("Likeness, %", "similarity"),
      numeric("Links in", "inlinks"),
      ...attachedColumns((row) => row.url, site.attached.slice(0, 1)),
    ],
    facets: pageFacets(rows, (row) => [row.url]),
  });
}

function withAnchor({ passage, anchor }) {
  const at = passage.indexOf(anchor);
  return [passage.slice(0, at), element("mark", {}, anchor), passage.slice(at + anchor.length)];
}

const linksTable = (rows) =>
  table({
    noun: "link",
    key: "links.",
    rows,
    empty: "There are no links to add.",
    columns: [
      ...pageColumns("On", (row) => row.source),
      plain("Passage", "passage", { cell: withAnchor, look: "wide" }),
      plain("Anchor", "anchor", { isOnlySaved: true }),
      ...pageColumns("Link to", (row) => row.target),
      percent("Score, %", "score"),
      ...attachedColumns((row) => row.source, site.attached.slice(0, 1)),
    ],
    facets: pageFacets(rows, (row) => [row.source]),
  });

function gapsTable(pages) {
  const rows = [...Map.groupBy(pages, (row) => `${row.against} ${row.number}`).values()].map(
    (same) => {
      const { theirs, ours } = Object.groupBy(same, (row) => row.side);
      return { ...theirs[0], size: theirs.length, nearest: ours[0].url };
    },
  );
  return table({
    noun: "gap",
    key: "gaps.",
    rows,
    empty: "There are no gaps.",
    columns: [
      plain("Subject", "label", { look: "words" }),
      numeric("Their pages", "size"),
      numeric("Ours", "covered"),
      plain("Such as", "url", {
        cell: (row) => liveLink(row.url, row.title || row.url),
        look: "wide",
      }),
      ...pageColumns("Our nearest", (row) => row.nearest),
    ],
    facets: [facet("against", "Against", rows)],
  });
}

const shown = (data, draw, command) =>
  data ? draw(rowsOf(data)) : note(
    "To fill this, run ",
    element("code", {}, `sitemine ${command}`),
    " and write the report again.",
  );

export async function adviceView() {
  const { competing, links, gaps } = await loadAdvice();
  return [
    heading("Pages that answer the same need"),
    shown(competing, competingTable, "competing"),
    heading("Links to add"),
    shown(links, linksTable, "suggest-links"),
    heading("Pages that repeat each other"),
    await overlapTable(() => true, { empty: "No page repeats another." }),
    heading("What another site covers"),
    shown(gaps, gapsTable, "gaps --against URL"),
  ];
}
