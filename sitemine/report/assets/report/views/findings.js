import { facet, pageColumns, pageFacets, plain, sectionColumn } from "../columns.js";
import { once, tablePart } from "../data.js";
import { badge, element, link, note, number } from "../dom.js";
import { address, valueOf } from "../place.js";
import { pageLink, shortUrl, site, wholeUrl } from "../site.js";
import { table } from "../table.js";

const loadFindings = tablePart("findings");
const pageOf = (finding) => finding.source_url ?? finding.url;

// One thing to mend for each kind and URL, however many pages show it.
function grouped(findings) {
  return [...Map.groupBy(findings, ({ kind, url }) => `${kind} ${url}`).values()].map((same) => ({
    kind: site.kinds.get(same[0].kind),
    url: same[0].url,
    cause: [...new Set(same.map(({ cause }) => cause))].join("; "),
    pages: [...new Set(same.map(pageOf))],
  })).sort((a, b) => a.kind.rank - b.kind.rank || b.pages.length - a.pages.length);
}

const loadGroups = once(async () => grouped((await loadFindings()).rows));
const findingAddress = ({ kind, url }) =>
  address("finding", { item: shortUrl(url), of: kind.name });

export async function findingsTable(keeps, more) {
  const rows = (await loadGroups()).filter(keeps);
  return table({
    noun: "finding",
    rows,
    leftOut: (await loadFindings()).leftOut,
    columns: [
      {
        title: "Severity",
        value: ({ kind }) => kind.severity,
        order: ({ kind }) => kind.rank,
        cell: ({ kind }) => badge(kind.severity),
      },
      {
        title: "Kind",
        value: ({ kind }) => kind.heading,
        cell: (row) => link(findingAddress(row), row.kind.heading),
        look: "words",
      },
      ...pageColumns("URL", (row) => row.url),
      plain("Detail", "cause", { look: "words" }),
      {
        title: "On pages",
        value: (row) => row.pages.length,
        cell: (row) => link(findingAddress(row), number(row.pages.length)),
        isNumber: true,
      },
      { title: "First page", value: (row) => row.pages[0], isOnlySaved: true },
    ],
    facets: [
      facet("severity", "Severity", rows, ({ kind }) => kind.severity),
      facet("kind", "Kind", rows, ({ kind }) => kind.name, (name) => site.kinds.get(name).heading),
      ...pageFacets(rows, (row) => row.pages),
    ],
    ...more,
  });
}

export async function findingsView() {
  const advice = element("p", { className: "advice prose" });
  const onShow = () => (advice.textContent = site.kinds.get(valueOf("kind"))?.advice ?? "");
  return [
    advice,
    await findingsTable(() => true, { onShow, empty: "The audit found nothing to mend." }),
  ];
}

export async function findingView(item) {
  const [url, kind, findings] = [
    wholeUrl(item),
    site.kinds.get(valueOf("of")),
    await loadFindings(),
  ];
  const rows = findings.rows.filter((finding) =>
    finding.url === url && finding.kind === kind?.name
  );
  if (!rows.length) return null;
  return [
    kind.heading,
    element("p", { className: "subject" }, badge(kind.severity), " ", pageLink(url)),
    element("p", { className: "advice prose" }, kind.advice),
    table({
      noun: "place",
      rows,
      leftOut: findings.leftOut,
      columns: [
        ...pageColumns("Page", pageOf),
        ...(rows.some(({ anchor }) => anchor)
          ? [plain("Link text", "anchor", { look: "words" })]
          : []),
        plain("Detail", "cause", { look: "words" }),
        sectionColumn(pageOf),
      ],
      facets: pageFacets(rows, (row) => [pageOf(row)]),
    }),
    note(link(address("findings", { kind: kind.name }), "All findings of this kind")),
  ];
}
