import {
  attachedColumns,
  facet,
  pageColumns,
  pageFacets,
  plain,
  sectionColumn,
} from "../columns.js";
import { tablePart } from "../data.js";
import { badge, counted, element, link, note, number } from "../dom.js";
import { address, valueOf } from "../place.js";
import { pageLink, shortUrl, site, urlLink, wholeUrl } from "../site.js";
import { table } from "../table.js";

const loadFindings = tablePart("findings");
export const pageOf = (finding) => finding.source_url ?? finding.url;
const kindOf = (row) => site.kinds.get(row.kind);

// One thing to mend: a URL that many pages hold, or a fault that many pages share.
function grouped(findings) {
  const keyOf = (row) => `${row.kind} ${row.is_widespread ? row.cause : row.url}`;
  return [...Map.groupBy(findings, keyOf).values()].map((same) => {
    const pages = new Set(same.map(pageOf)).size;
    const cause = [...new Set(same.map(({ cause }) => cause))].join("; ");
    return { ...same[0], cause, pages, is_widespread: same[0].is_widespread && pages > 1 };
  }).sort((a, b) => kindOf(a).rank - kindOf(b).rank || b.pages - a.pages);
}

// It counted the pages that pass the filters, so it keeps them.
const findingAddress = ({ kind, url, cause, is_widespread: isWidespread }, section) =>
  address("finding", {
    ...(isWidespread ? { of: kind, cause } : { item: shortUrl(url), of: kind }),
    section: section ?? valueOf("section"),
    role: valueOf("role"),
  });

const PLACE_COLUMNS = [
  ...pageColumns("Page", pageOf),
  plain("Link text", "anchor", { look: "words" }),
  plain("Detail", "cause", { look: "words" }),
  sectionColumn(pageOf),
];

export async function findingsTable(keeps, { section, isOfOnePage, ...more }) {
  const { rows: all, leftOut } = await loadFindings();
  const rows = all.filter(keeps);
  const [severity, kind] = [
    {
      title: "Severity",
      value: (row) => kindOf(row).severity,
      order: (row) => kindOf(row).rank,
      cell: (row) => badge(kindOf(row).severity),
    },
    {
      title: "Kind",
      value: (row) => kindOf(row).heading,
      cell: (row) => link(findingAddress(row, section), kindOf(row).heading),
      look: "words",
    },
  ];
  const [url, title] = pageColumns("URL", (row) => row.url);
  const many = (row) => link(findingAddress(row, section), counted(row.pages, "page"));
  const place = (row) =>
    !isOfOnePage && row.pages === 1 && row.source_url &&
    element("small", {}, "on ", urlLink(row.source_url));
  const count = {
    title: "On pages",
    value: (row) => row.pages,
    cell: (row) => link(findingAddress(row, section), number(row.pages)),
    isNumber: true,
  };
  return table({
    noun: "finding",
    rows,
    leftOut,
    group: grouped,
    columns: [
      severity,
      kind,
      {
        ...url,
        cell: (row) => (row.is_widespread ? many(row) : [url.cell(row), place(row)].flat()),
      },
      plain("Detail", "cause", { look: "words" }),
      ...(isOfOnePage ? [] : [count]),
      ...attachedColumns((row) => !row.is_widespread && row.url, site.attached.slice(0, 1)),
    ],
    saved: [severity, kind, url, title, ...PLACE_COLUMNS, ...attachedColumns(pageOf)],
    facets: [
      facet("severity", "Severity", rows, (row) => kindOf(row).severity),
      facet("kind", "Kind", rows, (row) => row.kind, (name) => site.kinds.get(name).heading),
      ...pageFacets(rows, (row) => [pageOf(row)]),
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
    finding.kind === kind?.name &&
    (item ? finding.url === url : finding.is_widespread && finding.cause === valueOf("cause"))
  );
  if (!rows.length) return null;
  return [
    kind.heading,
    element("p", { className: "subject" }, badge(kind.severity), " ", item && pageLink(url)),
    element("p", { className: "advice prose" }, kind.advice),
    table({
      noun: "place",
      rows,
      leftOut: findings.leftOut,
      columns: [...PLACE_COLUMNS, ...attachedColumns(pageOf, site.attached.slice(0, 1))],
      facets: pageFacets(rows, (row) => [pageOf(row)]),
    }),
    note(link(address("findings", { kind: kind.name }), "All findings of this kind")),
  ];
}
