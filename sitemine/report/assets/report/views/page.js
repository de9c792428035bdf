// All that is known of one address, whether or not it was fetched.
import { facet, pageColumns, pageFacets, plain } from "../columns.js";
import { description, element, heading, note, number } from "../dom.js";
import { heldBy, loadLinks, loadResources, referringTo } from "../references.js";
import { similarPages } from "../search/similar.js";
import { liveLink, shortUrl, site, titleOf, trail, urlLink, wholeUrl } from "../site.js";
import { table } from "../table.js";
import { resourcesTable, whyUnfetched } from "./addresses.js";
import { changesTable } from "./changes.js";
import { findingsTable } from "./findings.js";
import { overlapTable } from "./overlap.js";
import { topicLinkOf } from "./topics.js";

const withUnit = (value, unit) => value !== null && `${number(value)} ${unit}`.trim();

const factsOf = async (page) => [
  ["Status", String(page.status ?? "blocked by robots.txt")],
  ["Redirects to", page.redirect_to && urlLink(page.redirect_to)],
  ["Duplicate of", page.duplicate_of && urlLink(page.duplicate_of)],
  ["Role", page.role],
  ["Topic", await topicLinkOf(page.url)],
  ["Title", page.title],
  ["Heading", page.h1],
  ["Description", page.description],
  ["Author", page.author],
  ["Published", page.published_at?.slice(0, 10)],
  ["Words", withUnit(page.word_count, "")],
  ["Clicks from the seed", withUnit(page.depth, "")],
  ["Indexable", page.unindexable_because ? `no: ${page.unindexable_because}` : "yes"],
  ["Canonical", page.canonical && page.canonical !== page.url && urlLink(page.canonical)],
  ["In the sitemap", page.in_sitemap !== null && (page.in_sitemap ? "yes" : "no")],
  ["Link score", page.link_score?.toPrecision(3)],
  ["Type", page.content_type],
  ["Size", withUnit(page.size, "bytes")],
  ["Response time", withUnit(page.response_ms, "ms")],
  ...Object.entries(page.extracted).map(([name, values]) => [name, values.join("; ")]),
];

const factList = (facts) =>
  element(
    "dl",
    { className: "facts" },
    facts.filter(([, value]) => value)
      .map(([name, value]) =>
        element("div", {}, element("dt", {}, name), element("dd", { dir: "auto" }, value))
      ),
  );

const linksTable = (rows, title, urlOf, more) =>
  table({
    noun: "link",
    rows,
    columns: [
      ...pageColumns(title, urlOf),
      plain("Link text", "anchor", { look: "words" }),
      plain("Where", "zone"),
      { title: "Status", value: (row) => site.byUrl.get(urlOf(row))?.status, isNumber: true },
    ],
    facets: [facet("zone", "Where", rows), ...pageFacets(rows, (row) => [urlOf(row)])],
    ...more,
  });

// Reading every page's words takes a while on a large site, so the rest of the view does not wait.
function similar(page) {
  const holder = element("div", {}, note("Comparing the pages…"));
  similarPages(page).then((rows) =>
    holder.replaceChildren(table({
      noun: "similar page",
      key: "similar.",
      rows,
      empty: "No page is much like this one.",
      columns: [
        ...pageColumns("Page", (row) => row.url),
        { title: "Likeness, %", value: (row) => Math.round(100 * row.likeness), isNumber: true },
        { title: "Shared phrases", value: (row) => row.phrases.join(" · "), look: "wide quiet" },
      ],
    }))
  );
  return holder;
}

export async function pageView(item) {
  const url = wholeUrl(item);
  const [page, links, resources] = [site.byUrl.get(url), await loadLinks(), await loadResources()];
  const [inward, users] = [referringTo(links, url), referringTo(resources, url)];
  const changes = await changesTable((row) => row.url === url || row.moved_from === url, {
    key: "changes.",
  });
  const reason = !page && await whyUnfetched(url);
  const findings = await findingsTable((row) => row.url === url || row.pages.includes(url), {
    key: "findings.",
  });
  // Anyone can write an address, so one that the crawl never saw is not offered as a link.
  if (!(page || reason || changes || inward.length || users.length || findings.matches(".table"))) {
    return null;
  }
  const hasText = ["page", "duplicate"].includes(page?.kind);
  return [
    titleOf(url) || shortUrl(url),
    page?.section && trail(page.section.path),
    element(
      "p",
      { className: "actions" },
      element("span", {}, url),
      liveLink(url, "Open the live page"),
    ),
    page &&
    element(
      "div",
      { className: "prose" },
      description(page.section?.url === url ? page.section : page),
    ),
    page
      ? factList(await factsOf(page))
      : note(`The last crawl did not fetch this address${reason ? `: ${reason}` : ""}.`),
    [heading("Findings"), findings],
    changes && [heading("Changes"), changes],
    hasText && [
      heading("Duplicates"),
      await overlapTable((row) => row.url === url || row.other_url === url, {
        key: "overlap.",
        empty: "It repeats no page, and none repeats it.",
      }),
    ],
    page?.kind === "page" && [heading("The most similar pages"), similar(page)],
    users.length > 0 && [
      heading("Pages that load it"),
      table({
        noun: "page",
        key: "users.",
        rows: users,
        columns: pageColumns("Page", (row) => row.source),
        leftOut: resources.leftOut,
      }),
    ],
    heading("Links in"),
    linksTable(inward, "From", (row) => row.source, {
      key: "in.",
      leftOut: links.leftOut,
      empty: "No page links to it.",
    }),
    page?.kind === "page" && [
      heading("Links out"),
      linksTable(heldBy(links, page), "To", (row) => row.url, {
        key: "out.",
        leftOut: links.leftOut,
      }),
      heading("Resources"),
      resourcesTable(heldBy(resources, page), { key: "resources.", leftOut: resources.leftOut }),
    ],
  ];
}
