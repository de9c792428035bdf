// The words of the text that the report keeps, as numbers.
import { once, part } from "../data.js";
import { site } from "../site.js";
import { wordReader } from "./query.js";

const PAGES_AT_ONCE = 200;

export const loadIndex = once(async () => {
  const { texts, rules } = await part("search");
  const reader = wordReader(rules);
  const [numbers, pages] = [new Map(), []];
  const numberOf = (word) => numbers.get(word) ?? numbers.set(word, numbers.size).size - 1;
  for (const [at, text] of texts.entries()) {
    // The page stays usable meanwhile.
    if (at % PAGES_AT_ONCE === PAGES_AT_ONCE - 1) await new Promise((resume) => setTimeout(resume));
    if (text === null) continue;
    const { url, title, description } = site.pages[at];
    const fields = [title, description, text].map((field) =>
      new Uint32Array(reader.words(field ?? "").map(numberOf))
    );
    pages.push({ url, text, fields });
  }
  return { reader, numbers, pages };
});
