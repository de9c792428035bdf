// The site map as an outline. A section's contents are drawn when it is first opened.
import { matcher, simplified } from "../data.js";
import { counted, description, element, link, note, number, searchBox } from "../dom.js";
import { address, foldable, remember, valueOf } from "../place.js";
import { pageAddress, sectionAddress, site } from "../site.js";

const MOST_LISTED = 200;
const SHOWN_WHOLE = 30;
const GROUNDS = {
  pin: "by a pin",
  breadcrumb: "by its breadcrumbs",
  menu: "by a menu",
  category: "by its category",
  language: "by its language",
  folder: "by its folder",
  number: "by its number",
  list: "by a list that has it",
  link: "by the links to it",
  guess: "by a guess, since no menu, trail, folder or list places it",
};

export const placement = (page) =>
  GROUNDS[page.placed_by] &&
  `${GROUNDS[page.placed_by]}; ${Math.round(100 * page.confidence)}% sure`;

function guessed({ url }) {
  const page = site.byUrl.get(url);
  return page?.placed_by === "guess" &&
    [" ", element("span", { className: "badge", title: `Placed ${placement(page)}` }, "guessed")];
}

const isSection = (entry) => "children" in entry;

const sectionSize = (section) =>
  `${counted(section.page_count, "page")}${section.is_made ? ", grouped by sitemine" : ""}`;

function title(entry) {
  const made = isSection(entry)
    ? link(sectionAddress(entry), entry.title)
    : link(pageAddress(entry.url), entry.name || entry.url);
  made.className = "title";
  return [
    made,
    isSection(entry) &&
    element("span", { className: "count" }, ` ${sectionSize(entry)}`),
    guessed(entry),
  ].flat();
}

const line = (entry, ...more) =>
  element(
    "li",
    {},
    element(
      "div",
      { className: entry.summary ? "item" : "item brief" },
      title(entry),
      ...more,
      description(entry),
    ),
  );

function fold(section) {
  const isOpenAtFirst = site.root.page_count <= SHOWN_WHOLE ||
    section.parent.children.length === 1 && !section.parent.parent;
  const made = element(
    "details",
    { open: isOpenAtFirst },
    element("summary", { className: "item" }, title(section), description(section)),
  );
  const fill = () => made.open && made.children.length === 1 && made.append(contents(section));
  foldable(made, section.key).addEventListener("toggle", fill);
  fill();
  return element("li", {}, made);
}

export const entriesOf = (section) =>
  [...section.children, ...section.held.filter((page) => page.url !== section.url)]
    .sort((a, b) => a.position - b.position);

function contents(section) {
  const entries = entriesOf(section);
  const rest = entries.length - MOST_LISTED;
  return element(
    "ul",
    { className: "outline" },
    entries.slice(0, MOST_LISTED).map((entry) => (isSection(entry) ? fold(entry) : line(entry))),
    rest > 0 &&
      element(
        "li",
        { className: "item" },
        link(sectionAddress(section), `${number(rest)} more are in the section’s own view`),
      ),
  );
}

export function mapView() {
  if (site.root.page_count < 2) return [note("The site has only one page.")];
  const outline = element("nav", { ariaLabel: "Outline" });
  const status = element("p", { role: "status" });
  let texts;

  function draw() {
    const matches = matcher(valueOf("q"));
    status.textContent = "";
    if (!matches) return outline.replaceChildren(contents(site.root));
    texts ??= site.sections.flatMap(entriesOf).map((
      entry,
    ) => [entry, simplified([entry.name ?? entry.title, entry.summary, entry.keywords].join(" "))]);
    const found = texts.filter(([, text]) => matches(text)).map(([entry]) => entry);
    const rest = found.length > MOST_LISTED
      ? `, of which ${MOST_LISTED} are shown. Add a word to narrow them.`
      : "";
    status.textContent = `${number(found.length)} found${rest}`;
    outline.replaceChildren(
      element(
        "ul",
        { className: "outline" },
        found.slice(0, MOST_LISTED).map((entry) =>
          line(entry, note((entry.parent ?? entry.section).pathText))
        ),
      ),
    );
  }

  draw();
  const box = searchBox("Filter this map", valueOf("q"), (q) => {
    remember({ q });
    draw();
  });
  const guesses = site.pages.filter((page) => page.placed_by === "guess").length;
  return [
    guesses > 0 &&
    note(
      link(address("pages", { placed_by: "guess" }), counted(guesses, "page")),
      " had to be placed by a guess. ",
      element("code", {}, "sitemine map --explain URL"),
      " shows the rivals.",
    ),
    element("div", { className: "tools" }, box, status),
    outline,
  ];
}
