// The table that every view uses. It draws one screenful of rows, so its speed hardly depends on their number.
import { saveCsv } from "./csv.js";
import { matcher, simplified } from "./data.js";
import { choice, counted, element, note, number, searchBox, warning } from "./dom.js";
import { remember, valueOf } from "./place.js";

const ROWS_AT_ONCE = 50;
const ROWS_BESIDE_OTHER_TABLES = 10;
const ROWS_PREPARED_AT_ONCE = 1000;
const byText = new Intl.Collator("en", { numeric: true }).compare;

function sorted(rows, column, isDescending) {
  const [key, sign] = [column.order ?? column.value, isDescending ? -1 : 1];
  const isBlank = (value) => (value ?? "") === "";
  return rows.map((row) => [key(row), row]).sort(([a], [b]) => {
    if (isBlank(a) || isBlank(b)) return isBlank(a) - isBlank(b);
    return sign * (typeof a === "number" ? a - b : byText(a, b));
  }).map(([, row]) => row);
}

function cell(column, row) {
  const value = column.value(row);
  const content = column.cell?.(row) ??
    (column.isNumber && typeof value === "number" ? number(value) : value);
  const className = column.isNumber ? "number" : column.look ?? "";
  const made = element("td", { className, dir: "auto" }, content);
  // On a phone, each cell has its column's title beside it.
  made.dataset.title = column.title;
  return made;
}

// A column has a `title` and a `value`, and may have a `cell`, an `order`, a `look`, `isNumber` and `isOnlySaved`.
// A facet has a `name`, a `title`, `options`, and `keeps(row, value)`.
// `key` sets apart the tables of one view in the address.
// With `group`, the rows that pass the filters are shown as the fewer that it makes of them. Then
// `columns` are those of the groups, and `saved` those of the rows.
export function table(
  { noun, rows, columns, saved = columns, group, facets = [], key = "", empty, leftOut, onShow },
) {
  if (!rows.length) {
    return element("div", {}, note(empty ?? `There are no ${noun}s.`), warning(leftOut));
  }
  const get = (name) => valueOf(key + name);
  const whole = group?.(rows) ?? rows;
  const hasValues = (column) => whole.some((row) => (column.value(row) ?? "") !== "");
  const visible = columns.filter((column) => !column.isOnlySaved && hasValues(column));
  const atOnce = key ? ROWS_BESIDE_OTHER_TABLES : ROWS_AT_ONCE;
  const texts = new Map();
  let [ordered, orderedBy, passed, shown] = [rows, "", rows, whole];

  function textOf(row) {
    if (!texts.has(row)) {
      texts.set(
        row,
        simplified(saved.map(({ value }) => value(row) ?? "").join("\n")),
      );
    }
    return texts.get(row);
  }

  // So that the first filter is as quick as the next.
  function prepareTexts(from = 0) {
    if (!scroller.isConnected || from >= rows.length) return;
    rows.slice(from, from + ROWS_PREPARED_AT_ONCE).forEach(textOf);
    setTimeout(prepareTexts, 0, from + ROWS_PREPARED_AT_ONCE);
  }

  function choose() {
    const [sort, matches] = [get("sort"), matcher(get("q"))];
    const column = columns.find(({ title }) => title === sort.replace(/^-/, ""));
    if (sort !== orderedBy && !group) {
      [ordered, orderedBy] = [column ? sorted(rows, column, sort[0] === "-") : rows, sort];
    }
    const chosen = facets.map((facet) => [facet, get(facet.name)]).filter(([, value]) => value);
    shown = passed = ordered.filter((row) =>
      chosen.every(([facet, value]) => facet.keeps(row, value)) &&
      (!matches || matches(textOf(row)))
    );
    if (group) shown = passed.length === rows.length ? whole : group(passed);
    if (group && column) shown = sorted(shown, column, sort[0] === "-");
    heads.forEach((head, at) => {
      head.ariaSort = visible[at] === column
        ? (sort[0] === "-" ? "descending" : "ascending")
        : null;
    });
    const all = counted(rows.length, noun);
    status.textContent =
      (passed.length === rows.length ? all : `${number(passed.length)} of ${all}`) +
      (shown.length < passed.length ? `, in ${counted(shown.length, "row")}` : "");
    onShow?.();
  }

  function draw() {
    const screens = Math.ceil(shown.length / atOnce);
    const screen = Math.max(1, Math.min(screens, parseInt(get("screen")) || 1));
    const [start, end] = [(screen - 1) * atOnce, Math.min(shown.length, screen * atOnce)];
    body.replaceChildren(
      ...shown.slice(start, end).map((row) =>
        element("tr", {}, visible.map((column) => cell(column, row)))
      ),
    );
    const turn = (text, to) =>
      element("button", {
        type: "button",
        disabled: to < 1 || to > screens || to === screen,
        onclick() {
          remember({ [`${key}screen`]: to });
          draw();
          scroller.focus({ preventScroll: true });
          scroller.scrollIntoView();
        },
      }, text);
    pager.hidden = screens < 2;
    pager.replaceChildren(
      turn("First", 1),
      turn("Previous", screen - 1),
      `${number(start + 1)}–${number(end)}`,
      turn("Next", screen + 1),
      turn("Last", screens),
    );
  }

  const change = (name) => (value) => {
    remember({ [key + name]: value, [`${key}screen`]: "" });
    choose();
    draw();
  };

  function head({ title, isNumber }) {
    const [first, second] = isNumber ? [`-${title}`, title] : [title, `-${title}`];
    const onclick = () => change("sort")(get("sort") === first ? second : first);
    return element(
      "th",
      { scope: "col", className: isNumber ? "number" : "" },
      element("button", { type: "button", onclick }, title),
    );
  }

  // A filter that the address sets is shown even if no row has its value, so that it can be cleared.
  function filter({ name, title, options }) {
    const value = get(name);
    const unknown = value && !options.some(([known]) => known === value) ? [[value, value]] : [];
    return (value || options.length > 1) &&
      choice(title, [["", "All"], ...options, ...unknown], value, change(name));
  }

  const save = () =>
    saveCsv(`${noun}s`, [
      saved.map(({ title }) => title),
      ...passed.map((row) => saved.map(({ value }) => value(row))),
    ]);
  const [heads, body] = [visible.map(head), element("tbody", {})];
  const status = element("p", { role: "status" });
  const pager = element("div", { className: "pager" });
  const scroller = element("div", {
    className: "scrolls",
    tabIndex: 0,
    role: "group",
    ariaLabel: `Table of ${noun}s`,
  }, element("table", {}, element("thead", {}, element("tr", {}, heads)), body));
  const hasFilters = rows.length > 5 || ["q", ...facets.map(({ name }) => name)].some(get);
  choose();
  draw();
  setTimeout(prepareTexts);
  return element(
    "div",
    { className: "table" },
    warning(leftOut),
    hasFilters &&
      element(
        "div",
        { className: "filters" },
        searchBox(`Filter the ${noun}s`, get("q"), change("q")),
        facets.map(filter),
      ),
    element(
      "div",
      { className: "tally" },
      status,
      element("button", { type: "button", onclick: save }, "Save as CSV"),
    ),
    scroller,
    pager,
  );
}
