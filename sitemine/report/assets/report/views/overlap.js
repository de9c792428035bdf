import { facet, pageColumns, pageFacets, plain } from "../columns.js";
import { tablePart } from "../data.js";
import { table } from "../table.js";

const loadOverlap = tablePart("overlap");

export async function overlapTable(keeps, more) {
  const { rows: all, leftOut } = await loadOverlap();
  const rows = all.filter(keeps);
  return table({
    noun: "overlap",
    rows,
    leftOut,
    columns: [
      ...pageColumns("Page", (row) => row.url),
      plain("Kind", "kind"),
      ...pageColumns("Repeats", (row) => row.other_url),
      { title: "% of its text", value: (row) => Math.round(100 * row.share), isNumber: true },
      plain("A shared passage", "passage", { look: "wide quiet" }),
    ],
    facets: [facet("kind", "Kind", rows), ...pageFacets(rows, (row) => [row.url, row.other_url])],
    ...more,
  });
}

export const overlapView =
  async () => [await overlapTable(() => true, { empty: "No page repeats another." })];
