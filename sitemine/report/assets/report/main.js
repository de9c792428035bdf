// Shows the view that the address names.
import { warning } from "./dom.js";
import { here } from "./place.js";
import { loadSite } from "./site.js";
import { redirectsView, resourcesView, unfetchedView } from "./views/addresses.js";
import { changesView } from "./views/changes.js";
import { findingsView, findingView } from "./views/findings.js";
import { listsView, listView } from "./views/lists.js";
import { mapView } from "./views/map.js";
import { overlapView } from "./views/overlap.js";
import { pageView } from "./views/page.js";
import { pagesView } from "./views/pages.js";
import { searchView } from "./views/search.js";
import { sectionView } from "./views/section.js";
import { topicsView, topicView } from "./views/topics.js";
import { treemapView } from "./views/treemap.js";

// Each gives the nodes that its template lacks.
const VIEWS = new Map(Object.entries({
  changes: changesView,
  findings: findingsView,
  lists: listsView,
  map: mapView,
  overlap: overlapView,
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
let turns = 0;

async function show(event) {
  const turn = ++turns;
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
  if (!event) return;
  (section.querySelector("[data-focus]") ?? heading).focus({ preventScroll: true });
  // On a phone, the menu stands above the view.
  const top = heading.getBoundingClientRect().top + scrollY;
  scrollTo(0, history.state?.scrolled ?? (top > innerHeight / 3 ? top - 12 : 0));
}

history.scrollRestoration = "manual";
addEventListener(
  "click",
  ({ target }) => target.closest("a") && history.replaceState({ scrolled: scrollY }, ""),
);
addEventListener("hashchange", show);
show();
