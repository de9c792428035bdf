import { choice, counted, element, link, number } from "../dom.js";
import { address, remember, valueOf } from "../place.js";
import { pageAddress, sectionAddress, site } from "../site.js";
import { squarified } from "../squarify.js";
import { entriesOf } from "./map.js";

const MOST_TILES = 80;
const HEADING_HEIGHT = 44;
const YEAR = 365.25 * 24 * 3600 * 1000;
const MEASURES = new Map(Object.entries({
  findings: ["Kinds of finding on a page", (page) => page.findings.length],
  depth: ["Clicks from the seed", (page) => page.depth],
  age: [
    "Age in years",
    (page) => (Date.parse(site.crawledAt) - Date.parse(page.published_at)) / YEAR,
  ],
  words: ["Words on a page", (page) => page.word_count],
}));

const rounded = (value) => number(value < 100 ? Math.round(10 * value) / 10 : Math.round(value));
const zoomed = (section) =>
  address("treemap", { item: section.number || "", colour: valueOf("colour") });

const nodeOf = (
  entry,
) => (entry.children
  ? {
    title: entry.title,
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

function tile(node, box, words, heat) {
  const [, , width, height] = box;
  const name = `${node.title}, ${counted(node.size, "page")}. ${words}`;
  const made = element("a", {
    className: heat === null ? "tile unknown" : "tile",
    href: node.href,
    title: name,
    ariaLabel: name,
  });
  made.style.setProperty("--heat", heat ?? 0);
  if (width > 46 && height > 22) made.append(element("b", { dir: "auto" }, node.title));
  if (node.size > 1 && height > HEADING_HEIGHT) {
    made.append(element("small", {}, counted(node.size, "page")));
  }
  if (node.section && width > 70 && height > 2 * HEADING_HEIGHT) {
    const inner = parts(node.section, 40);
    squarified(inner, width - 10, height - HEADING_HEIGHT - 7).forEach(([x, y, w, h], at) => {
      const label = w > 60 && h > 20 ? inner[at].title : "";
      made.append(
        placed(element("span", { dir: "auto" }, label), [x + 3, y + HEADING_HEIGHT, w, h]),
      );
    });
  }
  return placed(made, box);
}

export function treemapView() {
  const section = site.sections.find(({ number }) => String(number) === valueOf("item")) ??
    site.root;
  const [area, legend] = [element("div", { id: "treemap" }), element("p", { className: "legend" })];
  const trail = element("nav", { className: "trail", ariaLabel: "Sections above" });
  const colour = () => (MEASURES.has(valueOf("colour")) ? valueOf("colour") : "findings");

  function draw() {
    if (!area.clientWidth) return;
    const [title, measure] = MEASURES.get(colour());
    const nodes = parts(section, area.clientWidth < 500 ? MOST_TILES / 2 : MOST_TILES);
    const values = nodes.map((node) => mean(node.pages, measure));
    const known = values.filter((value) => value !== null);
    const [least, most] = [Math.min(...known), Math.max(...known)];
    const boxes = squarified(nodes, area.clientWidth, area.clientHeight);
    area.replaceChildren(
      ...nodes.map((node, at) =>
        values[at] === null ? tile(node, boxes[at], `${title}: not known`, null) : tile(
          node,
          boxes[at],
          `${title}: ${rounded(values[at])}`,
          (values[at] - least) / (most - least || 1),
        )
      ),
    );
    const scale = known.length
      ? [`Mean: ${rounded(least)}`, element("span", { className: "scale" }), rounded(most)]
      : [];
    const unknown = known.length < nodes.length
      ? [element("span", { className: "unknown" }), "not known"]
      : [];
    legend.replaceChildren(...scale, ...unknown);
    const above = [site.root, ...section.path].slice(0, -1);
    trail.replaceChildren(
      ...above.map((part) => link(zoomed(part), part.title)),
      link(sectionAddress(section), section.title),
    );
  }

  document.getElementById("view-treemap").onkeydown = ({ key }) => {
    if (key === "Escape" && section.parent) location.hash = zoomed(section.parent);
  };
  new ResizeObserver(draw).observe(area);
  const options = [...MEASURES].map(([name, [title]]) => [name, title]);
  const chooser = choice("Colour by", options, colour(), (value) => {
    remember({ colour: value });
    draw();
  });
  return [element("div", { className: "filters" }, chooser, legend), trail, area];
}
