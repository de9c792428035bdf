import { element } from "./dom.js";

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

function cell(value) {
  let text = String(value ?? "").replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, " ");
  // A spreadsheet would run a cell that starts like a formula.
  if (/^\s*[=+\-@]/.test(text) && !NUMBER.test(text)) text = `'${text}`;
  return /[",;\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function saveCsv(name, rows) {
  // Excel reads a file as UTF-8 only if it starts with this mark.
  const parts = ["\ufeff", ...rows.map((row) => `${row.map(cell).join(",")}\r\n`)];
  const href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  element("a", { href, download: `${name}.csv` }).click();
}
