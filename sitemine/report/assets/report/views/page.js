// All that is known of one address, whether or not it was fetched.
import { facet, pageColumns, pageFacets, plain } from "../columns.js";
import { tablePart } from "../data.js";
import { description, element, heading, note, number } from "../dom.js";
import { heldBy, loadLinks, loadResources, referringTo } from "../references.js";
import { liveLink, shortUrl, site, titleOf, trail, urlLink, wholeUrl } from "../site.js";
import { table } from "../table.js";
import { resourcesTable, whyUnfetched } from "./addresses.js";
import { overlapTable } from "./advice.js";
import { changesTable } from "./changes.js";
import { findingsTable } from "./findings.js";
import { placement } from "./map.js";
import { topicLinkOf } from "./topics.js";

const SIMILARITIES = {
  similarity: "Similarity",
  cosine: "Cosine",
  phrase_similarity: "Phrases",
  meaning: "Meaning",
};
const [loadNearest, loadHistory] = [tablePart("nearest"), tablePart("history")];
const withUnit = (value, unit) => value !== null && `${number(value)} ${unit}`.trim();

const linkScore = (score) =>
  `${score.toPrecision(3)}, or ${
    number(Math.round(10 * score * site.pages.length) / 10)
  } times the mean`;

const factsOf = async (page) => [
  ["Status", String(page.status ?? "blocked by robots.txt")],
  ["Redirects to", page.redirect_to && urlLink(page.redirect_to)],
  ["Duplicate of", page.duplicate_of && urlLink(page.duplicate_of)],
  ["Role", page.role],
  ["Placed in the map", placement(page)],
  ["Topic", await topicLinkOf(page.url)],
  ["Title", page.title],
  ["Heading", page.h1],
  ["Description", page.description],
  ["Author", page.author],
  ["Published", page.published_at?.slice(0, 10)],
  ["Modified", page.modified_at?.slice(0, 10)],
  ["Words", withUnit(page.word_count, "")],
  ["Clicks from the seed", withUnit(page.depth, "")],
  ["Indexable", page.unindexable_because ? `no: ${page.unindexable_because}` : "yes"],
  ["Canonical", page.canonical && page.canonical !== page.url && urlLink(page.canonical)],
  ["In the sitemap", page.in_sitemap !== null && (page.in_sitemap ? "yes" : "no")],
  ["Link score", page.link_score && linkScore(page.link_score)],
  ["Type", page.content_type],
  ["Size", withUnit(page.size, "bytes")],
  ["Response time", withUnit(page.response_ms, "ms")],
  ...Object.entries(page.extracted).map(([name, values]) => [name, values.join("; ")]),
  ...Object.entries(page.attached).map(([name, value]) => [name, String(value)]),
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

// A row for each page, as the count of links in has it.
function linksIn(rows, more) {
  const joined = (same, name) => [...new Set(same.map((row) => row[name]))].join("; ");
  const pages = [...Map.groupBy(rows, (row) => row.source).values()]
    .map((same) => ({ ...same[0], anchor: joined(same, "anchor"), zone: joined(same, "zone") }));
  return linksTable(pages, "From", (row) => row.source, { noun: "page", ...more });
}

function redirectsTo(url) {
  const found = new Set([url]);
  const redirects = Map.groupBy(
    site.pages.filter((page) => page.redirect_to),
    (page) => page.redirect_to,
  );
  for (const target of found) redirects.get(target)?.forEach((page) => found.add(page.url));
  return [...found].slice(1);
}

async function similarPages(url) {
  const { rows: all, leftOut } = await loadNearest();
  const rows = all.filter((row) => row.url === url);
  if (!rows.length) return false;
  const figures = Object.entries(SIMILARITIES)
    .filter(([name]) => rows.some((row) => row[name] !== null))
    .map(([name, title]) => plain(title, name, { isNumber: true }));
  const columns = [...pageColumns("Page", (row) => row.other_url), ...figures];
  const isBlend = rows[0].similarity !== null;
  return [
    heading(isBlend ? "The most similar pages" : "The nearest pages by their words"),
    table({ noun: "page", key: "nearest.", rows, leftOut, columns }),
    !isBlend && note(
      "On a site this large, only ",
      element("code", {}, "sitemine similar"),
      " also weighs phrases and meaning.",
    ),
  ];
}

async function historyTable(url) {
  const rows = (await loadHistory()).rows.filter((row) => row.url === url);
  const columns = [plain("Day", "day"), plain("What happened", "words", { look: "wide" })];
  return rows.length > 0 && table({ noun: "event", key: "history.", rows, columns });
}

export async function pageView(item) {
  const url = wholeUrl(item);
  const [page, links, resources] = [site.byUrl.get(url), await loadLinks(), await loadResources()];
  const [inward, users] = [referringTo(links, url), referringTo(resources, url)];
  const changes = await changesTable((row) => row.url === url || row.moved_from === url, {
    key: "changes.",
  });
  const reason = !page && await whyUnfetched(url);
  const findings = await findingsTable((row) => row.url === url || row.source_url === url, {
    key: "findings.",
    isOfOnePage: true,
  });
  // Anyone can write an address, so one that the crawl never saw is not offered as a link.
  if (!(page || reason || changes || inward.length || users.length || findings.matches(".table"))) {
    return null;
  }
  const history = await historyTable(url);
  const redirected = redirectsTo(url).flatMap((source) => referringTo(links, source));
  const toCopies = site.pages.filter((other) => other.duplicate_of === url)
    .flatMap((copy) => referringTo(links, copy.url)).filter((row) => row.source !== url);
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
    page ? factList(await factsOf(page)) : note(
      `The last crawl did not read this address as a page${
        reason ? `: ${site.reasons[reason] ?? reason}` : ""
      }.`,
    ),
    [heading("Findings"), findings],
    changes && [heading("Changes"), changes],
    history && [heading("History"), history],
    hasText && [
      heading("Duplicates"),
      await overlapTable((row) => row.url === url || row.other_url === url, {
        empty: "It repeats no page, and none repeats it.",
      }),
    ],
    await similarPages(url),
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
    linksIn(inward, {
      key: "in.",
      leftOut: links.leftOut,
      empty: redirected.length + toCopies.length
        ? "No page links straight to it."
        : "No page links to it.",
    }),
    redirected.length > 0 &&
    [heading("Links through a redirect"), linksIn(redirected, { key: "through." })],
    toCopies.length > 0 &&
    [heading("Links to its duplicates"), linksIn(toCopies, { key: "copies." })],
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
