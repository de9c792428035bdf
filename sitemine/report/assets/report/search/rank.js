// Finds the pages that have a query's words, and the passage that shows them best.
import { stem } from "./stem.js";

// In other scripts, one more sign often makes another word.
const CAN_BE_COMPLETED = /^[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\d]{2,}$/u;
const COMPLETED = 0.3;
const FIELD_WEIGHTS = [6, 2, 1];
const [WORDS_SHOWN, WORDS_BEFORE] = [32, 8];

// For each word of the site, how well it stands for one of the query.
function weightsOf(index, forms, isQuoted) {
  index.stems ??= Array.from(index.numbers.keys(), stem);
  const stems = new Set(forms.map(stem));
  const start = !isQuoted && CAN_BE_COMPLETED.test(forms[0]) && forms[0];
  return Float32Array.from(
    index.numbers.keys(),
    (word, at) => stems.has(index.stems[at]) ? 1 : start && word.startsWith(start) ? COMPLETED : 0,
  );
}

// Further occurrences count less and less, and never lift a completed word over a whole one.
function strength(field, phrase) {
  let [best, count] = [0, 0];
  for (let start = 0; start + phrase.length <= field.length; start++) {
    let weight = 1;
    for (let at = 0; weight && at < phrase.length; at++) weight *= phrase[at][field[start + at]];
    if (weight) [best, count] = [Math.max(best, weight), count + 1];
  }
  return (best * count) / (count + 1);
}

export function search(index, query) {
  const phrases = index.reader.phrases(query).map(({ words, isQuoted }) =>
    words.map((forms) => weightsOf(index, forms, isQuoted))
  );
  let found = phrases.length
    ? index.pages.map((page) => ({ page, score: 1 / (100 + page.fields[0].length) }))
    : [];
  for (const phrase of phrases) {
    const scores = found.map(({ page }) =>
      page.fields.reduce((sum, field, at) => sum + FIELD_WEIGHTS[at] * strength(field, phrase), 0)
    );
    found = found.map(({ page, score }, at) => ({ page, score: score + scores[at] })).filter((
      _,
      at,
    ) => scores[at]);
  }
  return {
    pages: found.sort((a, b) => b.score - a.score).map(({ page }) => page),
    wanted: phrases.flat(),
  };
}

// Pieces of text, of which every second one is a word that was asked for.
export function passage(index, { text }, wanted) {
  const words = index.reader.located(text);
  const hits = words.map(({ word }) =>
    wanted.findIndex((weights) => weights[index.numbers.get(word)])
  );
  let [first, most] = [0, 0];
  for (let at = 0; at < hits.length && most < wanted.length; at++) {
    const count = hits[at] < 0
      ? 0
      : new Set(hits.slice(at, at + WORDS_SHOWN - WORDS_BEFORE).filter((hit) => hit >= 0)).size;
    if (count > most) [first, most] = [Math.max(0, at - WORDS_BEFORE), count];
  }
  const last = Math.min(words.length, first + WORDS_SHOWN) - 1;
  const marked = words.slice(first, last + 1).filter((_, at) => hits[first + at] >= 0);
  const isCut = last < words.length - 1;
  const cuts = [
    first ? words[first].start : 0,
    ...marked.flatMap(({ start, end }) => [start, end]),
    isCut ? words[last].end : text.length,
  ];
  const pieces = cuts.slice(1).map((end, at) => text.slice(cuts[at], end));
  if (first) pieces[0] = `… ${pieces[0]}`;
  if (isCut) pieces[pieces.length - 1] += " …";
  return pieces;
}
