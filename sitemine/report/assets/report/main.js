// Shows the view that the address names.
import { warning } from "./dom.js";
import { address, here, keep, kept } from "./place.js";
import { loadSite } from "./site.js";
import { redirectsView, resourcesView, unfetchedView } from "./views/addresses.js";
import { adviceView } from "./views/advice.js";
import { changesView } from "./views/changes.js";
import { findingsView, findingView } from "./views/findings.js";
import { listsView, listView } from "./views/lists.js";
import { mapView } from "./views/map.js";
import { pageView } from "./views/page.js";
import { pagesView } from "./views/pages.js";
import { searchView } from "./views/search.js";
import { sectionView } from "./views/section.js";
import { topicsView, topicView } from "./views/topics.js";
import { treemapView } from "./views/treemap.js";

// Each gives the nodes that its template lacks.
const VIEWS = new Map(Object.entries({
  advice: adviceView,
  changes: changesView,
  findings: findingsView,
  lists: listsView,
  map: mapView,
  pages: pagesView,
  redirects: redirectsView,
  resources: resourcesView,
  search: searchView,
  topics: topicsView,
  treemap: treemapView,
  unfetched: unfetchedView,
}));
// Each gives a title and nodes for one item, or nothing if the report lacks it. Then comes its place in the menu.
const ITEMS = new Map(Object.entries({
  finding: [findingView, "findings"],
  list: [listView, "lists"],
  page: [pageView, "pages"],
  section: [sectionView, "map"],
  topic: [topicView, "topics"],
}));
const MISSING = [
  "Not in this report",
  warning("The address names something that this report does not have."),
];

const menu = [...document.querySelectorAll(".menu a")];
const reportTitle = document.title;
const loaded = loadSite();
const menuButton = document.querySelector(".menu button");
const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
const focusables =
  () => [...document.querySelector(".view:not([hidden])").querySelectorAll(FOCUSABLE)];
let [turns, isDrawing, pause] = [0, true];

async function show(event) {
  const turn = ++turns;
  isDrawing = true;
  const { view, values } = here();
  const [drawItem, parent] = ITEMS.get(view) ?? [];
  const entry = menu.find((link) => link.hash === `#${parent ?? view}`) ?? menu[0];
  const name = drawItem ? "item" : entry.hash.slice(1);
  if (name !== "overview") await loaded;
  const [title, ...nodes] = drawItem
    ? (await drawItem(values.get("item") ?? "")) ?? MISSING
    : [null, ...(await VIEWS.get(name)?.() ?? [])];
  if (turn !== turns) return;

  const [section, heading] = ["view", "title"].map((part) =>
    document.getElementById(`${part}-${name}`)
  );
  for (const other of document.querySelectorAll(".view")) other.hidden = other !== section;
  for (const drawn of document.querySelectorAll(".drawn")) drawn.replaceChildren();
  for (const link of menu) link.ariaCurrent = link === entry ? "page" : null;
  section.querySelector(".drawn")?.append(...nodes.flat().filter(Boolean));
  if (drawItem) heading.textContent = title;
  document.title = `${heading.textContent} – ${reportTitle}`;
  [menuButton.textContent, menuButton.ariaExpanded] = [
    `Views: ${entry.firstChild.data.trim()}`,
    "false",
  ];
  isDrawing = false;
  const { scrolled, focused } = kept();
  if (!event && scrolled === undefined) return;
  (focusables()[focused] ?? section.querySelector("[data-focus]") ?? heading).focus({
    preventScroll: true,
  });
  scrollTo(0, scrolled ?? 0);
}

function keepPlace() {
  clearTimeout(pause);
  if (!isDrawing) {
    keep({ scrolled: scrollY, focused: focusables().indexOf(document.activeElement) });
  }
}

// Browsers limit how often the history may be written.
function keepPlaceSoon() {
  clearTimeout(pause);
  pause = setTimeout(keepPlace, 150);
}

menuButton.onclick = () => (menuButton.ariaExpanded = String(menuButton.ariaExpanded !== "true"));
document.querySelector(".skip").onclick = (event) => {
  event.preventDefault();
  document.querySelector(".view:not([hidden]) h2").focus();
};
for (const word of document.querySelectorAll("#view-phrases .word")) {
  const anchor = document.createElementNS(word.namespaceURI, "a");
  anchor.setAttribute("href", address("search", { q: word.textContent }));
  word.ownerSVGElement.setAttribute("role", "group");
  word.replaceWith(anchor);
  anchor.append(word);
}

history.scrollRestoration = "manual";
addEventListener("click", ({ target }) => target.closest("a") && keepPlace());
addEventListener("beforeunload", keepPlace);
addEventListener("scroll", keepPlaceSoon);
addEventListener("focusin", keepPlaceSoon);
addEventListener("popstate", () => clearTimeout(pause));
addEventListener("hashchange", show);
show();
