// The pages that share the most rare words with one page, and the phrases that they share.
import { loadIndex } from "./index.js";

const MOST_PAGES = 5;
const MOST_PHRASES = 4;
const LEAST_LIKENESS = 0.08;
const [LONGEST_PHRASE, LONGEST_TEXT] = [4, 20_000];
// A word that over a third of the pages have neither starts nor ends a phrase.
const LEAST_RARITY = Math.log(3);

// Each run of words that no punctuation divides, with its spelling and its weight.
function phrasesOf(index, page) {
  const text = page.text.slice(0, LONGEST_TEXT);
  const words = index.reader.located(text);
  const rarities = words.map(({ word }) => index.rarity[index.numbers.get(word)] ?? 0);
  const found = new Map();
  words.forEach(({ start }, first) => {
    if (rarities[first] < LEAST_RARITY) return;
    const run = [];
    for (
      let last = first, weight = 0;
      last < Math.min(words.length, first + LONGEST_PHRASE);
      last++
    ) {
      if (last > first && !/^[ '’-]?$/.test(text.slice(words[last - 1].end, words[last].start))) {
        break;
      }
      run.push(words[last].word);
      weight += rarities[last];
      if (rarities[last] >= LEAST_RARITY) {
        found.set(run.join(" "), { weight, written: text.slice(start, words[last].end) });
      }
    }
  });
  return found;
}

function shared(own, others) {
  const [phrases, used] = [[], new Set()];
  for (const [key, { written }] of own) {
    const words = key.split(" ");
    if (!others.has(key) || words.some((word) => used.has(word))) continue;
    words.forEach((word) => used.add(word));
    if (phrases.push(written) === MOST_PHRASES) break;
  }
  return phrases;
}

export async function similarPages({ url }) {
  const index = await loadIndex();
  const page = index.pages.find((other) => other.url === url);
  if (!page) return [];
  const isOwn = new Uint8Array(index.rarity.length);
  for (const number of page.distinct) isOwn[number] = 1;
  const squares = ({ distinct }, counts) =>
    distinct.reduce((sum, number) => (counts(number) ? sum + index.rarity[number] ** 2 : sum), 0);
  const length = (of) => (of.length ??= Math.sqrt(squares(of, () => true)));
  const own = [...phrasesOf(index, page)].sort((a, b) => b[1].weight - a[1].weight);
  return index.pages.filter((other) => other !== page)
    .map((
      other,
    ) => [other, squares(other, (number) => isOwn[number]) / (length(page) * length(other))])
    .filter(([, likeness]) => likeness >= LEAST_LIKENESS)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_PAGES)
    .map(([other, likeness]) => ({
      url: other.url,
      likeness,
      phrases: shared(own, phrasesOf(index, other)),
    }));
}
