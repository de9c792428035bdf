import { numeric, plain } from "../columns.js";
import { description, element, heading, link, note } from "../dom.js";
import { address } from "../place.js";
import { pageAddress, sectionLink, site, trail } from "../site.js";
import { table } from "../table.js";
import { changesTable } from "./changes.js";
import { findingsTable, pageOf } from "./findings.js";
import { pagesTable } from "./pages.js";
import { topicBars } from "./topics.js";

export async function sectionView(item) {
  const section = site.byKey.get(item);
  if (!section) return null;
  const urls = new Set(section.pages.map((page) => page.url));
  const topics = await topicBars(section);
  const changes = await changesTable(
    (row) => urls.has(row.url) || (section.path.length === 1 && row.section === section.title),
    { key: "changes." },
  );
  return [
    section.title,
    section.parent && trail(section.parent.path),
    section.is_made && note("The site has no such section. These pages were grouped by sitemine."),
    element("div", { className: "prose" }, description(section)),
    element(
      "p",
      { className: "actions" },
      section.url && link(pageAddress(section.url), "Its leading page"),
      link(address("treemap", { item }), "See it in the treemap"),
    ),
    section.children.length > 0 && [
      heading("Sections within it"),
      table({
        noun: "section",
        key: "sections.",
        rows: section.children,
        columns: [
          plain("Section", "title", { cell: sectionLink, look: "words" }),
          numeric("Pages", "page_count"),
          plain("Summary", "summary", { look: "wide quiet" }),
        ],
      }),
    ],
    heading("Pages"),
    pagesTable([...section.pages].sort((a, b) => a.position - b.position)),
    topics && [heading("Topics"), topics],
    heading("Findings"),
    await findingsTable((row) => urls.has(pageOf(row)), {
      key: "findings.",
      section: section.parent && section.key,
    }),
    changes && [heading("Changes"), changes],
  ];
}
