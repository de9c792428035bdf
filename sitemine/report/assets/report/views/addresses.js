// The views of redirects, resources, and addresses that were not fetched.
import { facet, numeric, pageFacets, plain } from "../columns.js";
import { tablePart } from "../data.js";
import { link, number } from "../dom.js";
import { loadResources } from "../references.js";
import { pageAddress, site, urlLink } from "../site.js";
import { table } from "../table.js";

const loadUnfetched = tablePart("unfetched");
const urlColumn = (title, name) =>
  plain(title, name, { cell: (row) => urlLink(row[name]), look: "wide" });
const countColumn = (title, value) => ({
  title,
  value,
  cell: (row) => link(pageAddress(row.url), number(value(row))),
  isNumber: true,
});

function endOf(page) {
  const passed = new Set();
  for (; page?.redirect_to; page = site.byUrl.get(page.redirect_to)) {
    if (passed.has(page)) return "a loop";
    passed.add(page);
  }
  return String(page?.status ?? "not fetched");
}

export function redirectsView() {
  const rows = site.pages.filter((page) => page.kind === "redirect");
  return [table({
    noun: "redirect",
    rows,
    leftOut: site.leftOut,
    empty: "The crawl met no redirect.",
    columns: [
      urlColumn("From", "url"),
      numeric("Status", "status"),
      urlColumn("To", "redirect_to"),
      { title: "Ends in", value: endOf },
      countColumn("Links in", (page) => page.inlinks),
    ],
    facets: [
      facet("status", "Status", rows),
      facet("end", "Ends in", rows, endOf),
      ...pageFacets(rows, (page) => [page.redirect_to]),
    ],
  })];
}

export function resourcesTable(rows, { columns = [], ...more }) {
  const answers = rows.some((row) => row.status)
    ? [numeric("Status", "status"), numeric("Bytes", "size")]
    : [];
  return table({
    noun: "resource",
    rows,
    columns: [urlColumn("Resource", "url"), plain("Kind", "kind"), ...answers, ...columns],
    facets: [facet("kind", "Kind", rows), facet("status", "Status", rows)],
    ...more,
  });
}

export async function resourcesView() {
  const { rows, byPage, leftOut } = await loadResources();
  const uses = new Map();
  for (const numbers of byPage) {
    for (const at of new Set(numbers)) uses.set(rows[at], (uses.get(rows[at]) ?? 0) + 1);
  }
  const columns = [countColumn("On pages", (row) => uses.get(row))];
  return [
    resourcesTable(rows, {
      columns,
      leftOut,
      empty: "No page loads an image, a script or a style sheet.",
    }),
  ];
}

export const whyUnfetched = async (url) =>
  (await loadUnfetched()).rows.find((row) => row.url === url)?.reason;

export async function unfetchedView() {
  const { rows, leftOut } = await loadUnfetched();
  return [table({
    noun: "URL",
    rows,
    leftOut,
    empty: "The crawl fetched every address that it saw.",
    columns: [
      urlColumn("URL", "url"),
      { title: "Reason", value: (row) => site.reasons[row.reason], look: "words" },
      plain("Detail", "detail", { look: "words" }),
    ],
    facets: [facet("reason", "Reason", rows, (row) => row.reason, (code) => site.reasons[code])],
  })];
}
