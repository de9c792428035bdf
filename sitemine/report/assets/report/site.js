// The pages and the sections, which every view draws from.
import { part, rowsOf, unescaped } from "./data.js";
import { element, link } from "./dom.js";
import { address } from "./place.js";

export const site = {};

export async function loadSite() {
  const { pages, sections, kinds, origin, crawledAt, reasons } = await part("pages");
  const keys = new Set();
  sections.forEach((section) => {
    const parent = sections[section.parent];
    // Groups in several sections may share a title.
    while (keys.has(section.key)) section.key = `${parent.key} › ${section.key}`;
    keys.add(section.key);
    Object.assign(section, { parent, children: [], held: [], pages: [] });
    section.path = parent ? [...parent.path, section] : [];
    section.pathText = section.path.map(({ title }) => title).join(" › ");
    parent?.children.push(section);
  });
  const rows = rowsOf(pages);
  for (const page of rows) {
    page.section = sections[page.section];
    page.section?.held.push(page);
    for (let above = page.section; above; above = above.parent) above.pages.push(page);
  }
  Object.assign(site, {
    origin,
    crawledAt,
    reasons,
    attached: [...new Set(rows.flatMap((page) => Object.keys(page.attached)))],
    byKey: new Map(sections.map((section) => [section.key, section])),
    sections,
    root: sections[0],
    pages: rows,
    leftOut: pages.leftOut,
    byUrl: new Map(rows.map((page) => [page.url, page])),
    kinds: new Map(kinds.map((kind, rank) => [kind.name, { ...kind, rank }])),
  });
}

export const shortUrl = (
  url,
) => (url.startsWith(`${site.origin}/`) ? url.slice(site.origin.length) : url);
export const wholeUrl = (url) => (url.startsWith("/") ? site.origin + url : url);

export function titleOf(url) {
  const page = site.byUrl.get(url);
  return page?.name || page?.title || "";
}

export const pageAddress = (url) => address("page", { item: shortUrl(url) });
export const sectionAddress = (section) => address("section", { item: section.key });
export const urlLink = (url) => link(pageAddress(url), unescaped(shortUrl(url)));
export const markedTitle = ({ title, is_made: isMade }) => (isMade ? `${title} (grouped)` : title);
export const sectionLink = (section) => link(sectionAddress(section), section.title);
export const pathLink = (section) => link(sectionAddress(section), section.pathText);

// The title, and under it the address.
export function pageLink(url, title = titleOf(url)) {
  return title
    ? [link(pageAddress(url), title), element("small", {}, unescaped(shortUrl(url)))]
    : urlLink(url);
}

// Only a web address is made a link.
export const liveLink = (url, text) =>
  /^https?:\/\//.test(url) && element("a", { href: url, rel: "noreferrer" }, text);

export const trail = (sections) =>
  element(
    "nav",
    { className: "trail", ariaLabel: "Place in the map" },
    [site.root, ...sections].map(sectionLink),
  );
