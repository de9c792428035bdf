import {
  attachedColumns,
  facet,
  numeric,
  onlySaved,
  pageColumns,
  pageFacets,
  plain,
  sectionColumn,
} from "../columns.js";
import { link, number } from "../dom.js";
import { pageAddress, site } from "../site.js";
import { table } from "../table.js";

const urlOf = (page) => page.url;
const toPage = (name) => (page) => link(pageAddress(page.url), number(page[name]));

export function pagesTable(rows, { columns = [], facets = [], ...more } = {}) {
  const extracted = [...new Set(rows.flatMap((page) => Object.keys(page.extracted)))];
  return table({
    noun: "URL",
    rows,
    leftOut: site.leftOut,
    columns: [
      ...pageColumns("Page", urlOf),
      ...columns,
      {
        title: "Status",
        value: (page) => page.status,
        cell: (page) => String(page.status ?? "blocked"),
        isNumber: true,
      },
      plain("Role", "role"),
      sectionColumn(urlOf),
      numeric("Words", "word_count"),
      numeric("Depth", "depth"),
      numeric("Links in", "inlinks", { cell: toPage("inlinks") }),
      {
        title: "Findings",
        value: (page) => page.finding_count,
        cell: (page) => (page.finding_count ? toPage("finding_count")(page) : ""),
        isNumber: true,
      },
      ...attachedColumns(urlOf),
      onlySaved("Placed by", "placed_by"),
      { title: "Kinds of finding", value: (page) => page.findings.join(", "), isOnlySaved: true },
      onlySaved("Heading", "h1"),
      onlySaved("Description", "description"),
      onlySaved("Author", "author"),
      onlySaved("Published", "published_at"),
      onlySaved("Not indexable because", "unindexable_because"),
      onlySaved("Canonical", "canonical"),
      onlySaved("Redirects to", "redirect_to"),
      onlySaved("Duplicate of", "duplicate_of"),
      ...extracted.map((name) => ({
        title: name,
        value: (page) => page.extracted[name]?.join?.("\n"),
        look: "words",
      })),
    ],
    facets: [
      ...facets,
      ...pageFacets(rows, (page) => [page.url]),
      facet("kind", "Kind", rows),
      facet("status", "Status", rows),
      facet("placed_by", "Placed by", rows),
    ],
    ...more,
  });
}

export const pagesView = () => [pagesTable(site.pages)];
