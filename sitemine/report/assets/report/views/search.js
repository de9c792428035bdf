import { counted, element, link, note, searchBox } from "../dom.js";
import { remember, valueOf } from "../place.js";
import { loadIndex } from "../search/index.js";
import { passage, search } from "../search/rank.js";
import { pageAddress, site, titleOf } from "../site.js";

const SHOWN_AT_ONCE = 20;

function result(index, page, wanted) {
  const pieces = passage(index, page, wanted).map((
    piece,
    at,
  ) => (at % 2 ? element("mark", {}, piece) : piece));
  return element(
    "li",
    {},
    link(pageAddress(page.url), titleOf(page.url) || page.url),
    element(
      "span",
      { className: "count", dir: "auto" },
      " ",
      site.byUrl.get(page.url).section?.pathText,
    ),
    note(pieces),
  );
}

export async function searchView() {
  const status = element("p", { role: "status" });
  const results = element("ol", { className: "results" });
  const more = element("button", { type: "button", hidden: true }, "Show more");

  async function draw() {
    const query = valueOf("q");
    if (query) status.textContent = "Searching…";
    const index = query && await loadIndex();
    if (query !== valueOf("q")) return;
    const { pages, wanted } = query ? search(index, query) : { pages: [] };
    const showUpTo = (count) => {
      results.append(
        ...pages.slice(results.children.length, count).map((page) => result(index, page, wanted)),
      );
      more.hidden = pages.length <= count;
    };
    more.onclick = () => {
      const shown = results.children.length + SHOWN_AT_ONCE;
      remember({ shown });
      showUpTo(shown);
    };
    results.replaceChildren();
    showUpTo(parseInt(valueOf("shown")) || SHOWN_AT_ONCE);
    status.textContent = query && counted(pages.length, "page");
  }

  const box = searchBox("Search the pages", valueOf("q"), (q) => {
    remember({ q, shown: "" });
    draw();
  });
  box.dataset.focus = "";
  // Started now, the reading is often done before the first word is typed.
  loadIndex();
  await draw();
  return [element("div", { className: "tools" }, box, status), results, more];
}
