import { facet, pageColumns, pageFacets, plain } from "../columns.js";
import { once, tablePart } from "../data.js";
import { element, link, warning } from "../dom.js";
import { address } from "../place.js";
import { liveLink, pageLink, shortUrl } from "../site.js";
import { table } from "../table.js";

const loadLists = once(async () => {
  const [own, answers] = await Promise.all(["lists", "answers"].map((name) => tablePart(name)()));
  const from = (source) => (row) => ({ ...row, source });
  const rows = [...own.rows.map(from("this site")), ...answers.rows.map(from("a query"))];
  return {
    rows: rows.map((row) => ({
      ...row,
      key: `${shortUrl(row.url)} ${row.title} (${row.items.length})`,
    })),
    leftOut: own.leftOut,
  };
});

export async function listsView() {
  const { rows, leftOut } = await loadLists();
  return [table({
    noun: "list",
    rows,
    leftOut,
    empty: "No page of this site has such a list.",
    columns: [
      plain("List", "title", {
        cell: (row) => link(address("list", { item: row.key }), row.title),
        look: "wide",
      }),
      { title: "Items", value: (row) => row.items.length, isNumber: true },
      { title: "First item", value: (row) => row.items[0]?.[1], look: "words" },
      ...pageColumns("Page", (row) => row.url, () => ""),
      plain("From", "source"),
    ],
    facets: [facet("source", "From", rows), ...pageFacets(rows, (row) => [row.url])],
  })];
}

export async function listView(item) {
  const list = (await loadLists()).rows.find((row) => row.key === item);
  if (!list) return null;
  const column = (title, at) => ({
    title,
    value: (row) => row[at],
    cell: (row) => (title === "link" && liveLink(row[at] ?? "", row[at])) || row[at],
    isNumber: at === 0,
    isOnlySaved: title === "image",
    look: "words",
  });
  return [
    list.title,
    element("p", { className: "subject" }, pageLink(list.url, "")),
    warning(list.note),
    table({
      noun: "item",
      rows: list.items,
      columns: ["Rank", "Name", ...list.columns].map(column),
    }),
  ];
}
