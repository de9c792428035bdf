// Unpacks each part of the report's data when a view first needs it.
export function once(make) {
  let made;
  return () => (made ??= make());
}

export async function part(name) {
  const packed = atob(document.getElementById(`data-${name}`).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = packed.charCodeAt(at);
  return await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")))
    .json();
}

export function rowsOf({ columns }) {
  const entries = Object.entries(columns);
  const blank = Object.fromEntries(entries.map(([name]) => [name, null]));
  return entries[0][1].map((_, at) => {
    const row = { ...blank };
    for (const [name, values] of entries) row[name] = values[at];
    return row;
  });
}

export const tablePart = (name) =>
  once(async () => {
    const table = await part(name);
    return { ...table, rows: rowsOf(table) };
  });

// No mark lies among the common signs, and looking for one in any script is slow.
const withoutMarks = (text) =>
  /[^\t\n -~\u2010-\u203a]/.test(text) ? text.normalize("NFD").replace(/\p{M}/gu, "") : text;

export const unescaped = (text) =>
  text.replace(/(?:%[89a-f][\da-f])+|%20/gi, (run) => new URLSearchParams(`=${run}`).get(""));
export const simplified = (text) =>
  withoutMarks(unescaped(text)).toLowerCase().replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"');

export function matcher(query) {
  const words = simplified(query).split(/\s+/).filter(Boolean);
  return words.length ? (text) => words.every((word) => text.includes(word)) : null;
}
