import { choice, counted, element, link, number } from "../dom.js";
import { address, remember, valueOf } from "../place.js";
import { markedTitle, pageAddress, sectionAddress, site } from "../site.js";
import { squarified } from "../squarify.js";
import { entriesOf } from "./map.js";

const [MOST_TILES, MOST_INNER] = [80, 40];
const HEADING_HEIGHT = 44;
const YEAR = 365.25 * 24 * 3600 * 1000;
const GRAVITY = { error: 100, warning: 30, notice: 5 };
const worst = (page) => GRAVITY[page.worst] ?? 0;

// Each has a title and a page's value. Findings have a fixed scale, so that notices never look grave.
const measures = () =>
  new Map([
    ["findings", ["Findings", worst, [0, 100]]],
    ["depth", ["Clicks from the seed", (page) => page.depth]],
    ["age", ["Age in years", (page) =>
      (Date.parse(site.crawledAt) - Date.parse(page.modified_at ?? page.published_at)) / YEAR]],
    ["words", ["Words on a page", (page) =>
      page.word_count]],
    ...site.attached.filter((name) =>
      site.pages.some((page) => Number.isFinite(page.attached[name]))
    )
      .map((name) => [name, [name, (page) => page.attached[name]]]),
  ]);

// "Chapter 12." would fill a small tile, and say nothing.
const brief = ({ title }) =>
  title.replace(/^(?:\p{L}+\s)?(?:\d+|[IVX]+|[A-Z](?=\.\d))(?:\.\d+)*\.\s+(?=\S)/u, "");
const rounded = (value) => number(value < 100 ? Math.round(10 * value) / 10 : Math.round(value));
const zoomed = (section) =>
  address("treemap", { item: section.parent ? section.key : "", colour: valueOf("colour") });

const nodeOf = (
  entry,
) => (entry.children
  ? {
    title: markedTitle(entry),
    size: entry.page_count,
    pages: entry.pages,
    section: entry,
    href: zoomed(entry),
  }
  : { title: entry.name || entry.url, size: 1, pages: [entry], href: pageAddress(entry.url) });

// The largest first. What would be too small to choose is gathered in one tile.
function parts(section, most) {
  const nodes = entriesOf(section).map(nodeOf).sort((a, b) => b.size - a.size);
  if (nodes.length <= most) return nodes.length ? nodes : section.held.map(nodeOf);
  const rest = nodes.splice(most - 1);
  const size = rest.reduce((sum, node) => sum + node.size, 0);
  const pages = rest.flatMap((node) => node.pages);
  return [...nodes, {
    title: `${number(rest.length)} more`,
    size,
    pages,
    href: sectionAddress(section),
  }];
}

function mean(pages, measure) {
  const values = pages.map(measure).filter(Number.isFinite);
  return values.length ? values.reduce((sum, value) => sum + value) / values.length : null;
}

function placed(made, [left, top, width, height]) {
  for (const [name, value] of Object.entries({ left, top, width, height })) {
    made.style[name] = `${value}px`;
  }
  return made;
}

function coloured(made, heat) {
  made.classList.toggle("unknown", heat === null);
  made.style.setProperty("--heat", heat ?? 0);
  return made;
}

function tile(node, box, words, heatOf) {
  const [, , width, height] = box;
  const name = `${node.title}, ${counted(node.size, "page")}. ${words}`;
  const made = element("a", { className: "tile", href: node.href, title: name, ariaLabel: name });
  const holds = node.section && width > 70 && height > 2 * HEADING_HEIGHT;
  made.classList.toggle("one-line", Boolean(holds) || height < 1.5 * HEADING_HEIGHT);
  if (width > 46 && height > 22) made.append(element("b", { dir: "auto" }, brief(node)));
  if (node.size > 1 && height > HEADING_HEIGHT) {
    made.append(element("small", {}, width > 70 ? counted(node.size, "page") : number(node.size)));
  }
  const inner = holds ? parts(node.section, MOST_INNER) : [];
  (holds ? squarified(inner, width - 10, height - HEADING_HEIGHT - 7) : []).forEach(
    ([x, y, w, h], at) => {
      const label = element("span", { dir: "auto" }, w > 60 && h > 20 ? brief(inner[at]) : "");
      made.append(placed(coloured(label, heatOf(inner[at])), [x + 3, y + HEADING_HEIGHT, w, h]));
    },
  );
  return placed(coloured(made, heatOf(node)), box);
}

function scaleOf(least, most, isOfFindings) {
  const bar = element("span", { className: "scale" });
  if (isOfFindings) return ["None", bar, "An error on every page"];
  if (rounded(least) === rounded(most)) return [`All: ${rounded(most)}`];
  return [`Mean: ${rounded(least)}`, bar, rounded(most)];
}

const shownSection = () => site.byKey.get(valueOf("item")) ?? site.root;

// Wherever the keyboard's place is.
addEventListener("keydown", ({ key }) => {
  const parent = key === "Escape" && document.getElementById("treemap") && shownSection().parent;
  if (parent) location.hash = zoomed(parent);
});

export function treemapView() {
  const [section, offered] = [shownSection(), measures()];
  const [area, legend] = [element("div", { id: "treemap" }), element("p", { className: "legend" })];
  const trail = element("nav", { className: "trail", ariaLabel: "Sections above" });
  const colour = () => (offered.has(valueOf("colour")) ? valueOf("colour") : "findings");

  function draw() {
    if (!area.clientWidth) return;
    const [title, measure, range] = offered.get(colour());
    const nodes = parts(section, area.clientWidth < 500 ? MOST_TILES / 2 : MOST_TILES);
    const values = nodes.map((node) => mean(node.pages, measure));
    const inner = nodes.flatMap((node) => (node.section ? parts(node.section, MOST_INNER) : []));
    const known = [...values, ...inner.map((node) => mean(node.pages, measure))].filter((value) =>
      value !== null
    );
    const [least, most] = range ?? [Math.min(...known), Math.max(...known)];
    const heatOf = ({ pages }, value = mean(pages, measure)) =>
      value === null ? null : Math.max(0, Math.min(1, (value - least) / (most - least || 1)));
    const boxes = squarified(nodes, area.clientWidth, area.clientHeight);
    const words = (value) =>
      `${title}: ${value === null ? "not known" : rounded(value)}${range ? ` of ${most}` : ""}`;
    area.replaceChildren(
      ...nodes.map((node, at) => tile(node, boxes[at], words(values[at]), heatOf)),
    );
    const scale = known.length ? scaleOf(least, most, Boolean(range)) : [];
    const unknown = known.length < nodes.length + inner.length
      ? [element("span", { className: "unknown" }), "not known"]
      : [];
    legend.replaceChildren(...scale, ...unknown);
    const above = [site.root, ...section.path].slice(0, -1);
    trail.replaceChildren(
      ...above.map((part) => link(zoomed(part), part.title)),
      link(sectionAddress(section), section.title),
    );
  }

  new ResizeObserver(draw).observe(area);
  const options = [...offered].map(([name, [title]]) => [name, title]);
  const chooser = choice("Colour by", options, colour(), (value) => {
    remember({ colour: value });
    draw();
  });
  return [element("div", { className: "filters" }, chooser, legend), trail, area];
}
