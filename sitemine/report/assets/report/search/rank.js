// Finds the pages that have a query's words, and the passage that shows them best.
import { stem } from "./stem.js";

// In other scripts, one more sign often makes another word.
const CAN_BE_COMPLETED = /^[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\d]{2,}$/u;
const COMPLETED = 0.3;
const WORDS_OF_A_LONG_PAGE = 3000;
const SHARE_OF_BEST = 0.6;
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
  return (best * count) / (count + 1 + field.length / WORDS_OF_A_LONG_PAGE);
}

// A page needs every quoted phrase, and enough of the other words. Rare words weigh most.
export function search(index, query) {
  const all = index.reader.phrases(query, (word) => index.numbers.has(word));
  const telling = all.filter(({ isStopWord }) => !isStopWord);
  const phrases = (telling.length ? telling : all).map(({ words, isQuoted }) => {
    const weights = words.map((forms) => weightsOf(index, forms, isQuoted));
    const scores = index.pages.map(({ fields }) =>
      fields.reduce((sum, field, at) => sum + FIELD_WEIGHTS[at] * strength(field, weights), 0)
    );
    const spread = scores.filter(Boolean).length;
    return {
      weights,
      scores,
      isQuoted,
      rarity: Math.log(1 + index.pages.length / Math.max(1, spread)) ** 2,
    };
  });
  const sum = (value) =>
    phrases.reduce((total, phrase) => total + phrase.rarity * value(phrase), 0);
  const found = index.pages.map((page, at) => ({
    page,
    share: phrases.some(({ isQuoted, scores }) => isQuoted && !scores[at])
      ? 0
      : sum(({ scores }) => scores[at] > 0),
    score: sum(({ scores }) => scores[at]) + 1 / (100 + page.fields[0].length),
  }));
  const least = SHARE_OF_BEST * found.reduce((most, { share }) => Math.max(most, share), 0);
  const kept = found.filter(({ share }) => share && share >= least);
  return {
    pages: kept.sort((a, b) => b.score * b.share - a.score * a.share).map(({ page }) => page),
    wanted: phrases.flatMap(({ weights }) => weights),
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
