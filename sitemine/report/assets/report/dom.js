// Crawled text enters the page only as text nodes and properties, never as markup.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

const NUMBERS = new Intl.NumberFormat("en");
export const number = (value) => NUMBERS.format(value);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const link = (href, ...children) => element("a", { href, dir: "auto" }, ...children);
export const note = (...children) => element("p", { className: "note", dir: "auto" }, ...children);
export const warning = (text) => text && element("p", { className: "warning" }, text);
export const heading = (text) => element("h3", {}, text);
export const badge = (text, look = text) => element("span", { className: `badge ${look}` }, text);

export const description = ({ summary, keywords }) => [
  summary && element("p", { className: "summary", dir: "auto" }, summary),
  keywords?.length > 0 &&
  element("p", { className: "keywords", dir: "auto" }, keywords.join(" · ")),
];

// Each row is a label, a count, and the address of what it counts.
export function bars(rows) {
  const most = rows.reduce((most, [, count]) => Math.max(most, count), 1);
  return element(
    "ul",
    { className: "bars prose" },
    rows.map(([label, count, href]) => {
      const bar = element(
        "a",
        { href },
        element("span", { dir: "auto" }, label),
        " ",
        element("span", {}, number(count)),
      );
      bar.style.setProperty("--share", `${(100 * count) / most}%`);
      return element("li", {}, bar);
    }),
  );
}

export function choice(label, options, value, onChange) {
  const select = element(
    "select",
    {},
    options.map(([value, text]) => element("option", { value }, text)),
  );
  select.value = value;
  select.addEventListener("change", () => onChange(select.value));
  return element("label", {}, element("span", {}, label), select);
}

export function searchBox(label, value, onInput) {
  const box = element("input", { type: "search", placeholder: label, ariaLabel: label, value });
  box.addEventListener("input", () => onInput(box.value));
  return box;
}
