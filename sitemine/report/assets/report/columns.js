// The columns and the filters that many tables share.
import { markedTitle, pageLink, pathLink, site, titleOf } from "./site.js";

const DEEPEST_OFFERED = 2;
const OUTSIDE = "(outside)";

export const plain = (title, name, more) => ({ title, value: (row) => row[name], ...more });
export const numeric = (title, name, more) => plain(title, name, { isNumber: true, ...more });
export const onlySaved = (title, name) => plain(title, name, { isOnlySaved: true });

// One cell on the screen, and the URL and the title in a saved file.
export const pageColumns = (title, urlOf, nameOf = (row) => titleOf(urlOf(row))) => [
  {
    title,
    value: urlOf,
    order: (row) => nameOf(row) || urlOf(row),
    cell: (row) => pageLink(urlOf(row), nameOf(row)),
    look: "wide",
  },
  { title: `${title} title`, value: nameOf, isOnlySaved: true },
];

export function sectionColumn(urlOf) {
  const sectionOf = (row) => site.byUrl.get(urlOf(row))?.section;
  return {
    title: "Section",
    value: (row) => sectionOf(row)?.pathText,
    cell: (row) => (sectionOf(row)?.parent ? pathLink(sectionOf(row)) : ""),
    look: "words",
  };
}

export function facet(name, title, rows, valueOf = (row) => row[name], labelOf = (value) => value) {
  const values = [...new Set(rows.map(valueOf))].filter((value) => (value ?? "") !== "").map(
    String,
  );
  return {
    name,
    title,
    options: values.map((value) => [value, labelOf(value)]),
    keeps: (row, value) => String(valueOf(row)) === value,
  };
}

// The section and the role. A row is kept if any of the pages that it concerns has them.
export function pageFacets(rows, urlsOf) {
  const pagesOf = (row) => urlsOf(row).map((url) => site.byUrl.get(url)).filter(Boolean);
  const isOutside = (row) => urlsOf(row).some((url) => !site.byUrl.get(url)?.section);
  const pages = [...new Set(rows.flatMap(pagesOf))];
  const used = new Set(
    [...new Set(pages.map((page) => page.section))].flatMap((section) => section?.path ?? []),
  );
  const offered = site.sections.filter((section) =>
    used.has(section) && section.path.length <= DEEPEST_OFFERED
  );
  const section = {
    name: "section",
    title: "Section",
    options: [
      ...offered.map((own) => [own.key, "\u2003".repeat(own.path.length - 1) + markedTitle(own)]),
      ...(rows.some(isOutside) ? [[OUTSIDE, "Outside the map"]] : []),
    ],
    keeps: (row, value) =>
      value === OUTSIDE
        ? isOutside(row)
        : pagesOf(row).some((page) => page.section?.path.includes(site.byKey.get(value))),
  };
  const hasRole = (row, value) => pagesOf(row).some((page) => page.role === value);
  return [section, { ...facet("role", "Role", pages), keeps: hasRole }];
}

// The reader's own figures, such as clicks.
export const attachedColumns = (urlOf, names = site.attached) =>
  names.map((name) => {
    const isNumber = site.pages.some((page) => typeof page.attached[name] === "number");
    return {
      title: name,
      value: (row) => site.byUrl.get(urlOf(row))?.attached[name],
      isNumber,
      look: "words",
    };
  });
