// Porter, "An algorithm for suffix stripping" (1980), with the departures of SQLite's tokenizer,
// which `sitemine search` stems by: "bli" for "abli", "logi", and no stem for very short or long words.
const pairs = (text) => text.trim().split(/\s+/).map((rule) => rule.split(">"));
const PLURALS = pairs("sses>ss ies>i ss>ss s>");
const DOUBLE_SUFFIXES = pairs(`ational>ate tional>tion enci>ence anci>ance izer>ize logi>log bli>ble
  alli>al entli>ent eli>e ousli>ous ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful
  ousness>ous aliti>al iviti>ive biliti>ble`);
const SUFFIXES = pairs("icate>ic ative> alize>al iciti>ic ical>ic ful> ness>");
const LAST_SUFFIXES = pairs(`al> ance> ence> er> ic> able> ible> ant> ement> ment> ent> ion> ou>
  ism> ate> iti> ous> ive> ize>`);

// A "v" for each vowel and a "c" for each consonant.
const shape = (word) =>
  [...word].reduce(
    (before, letter) =>
      before + ("aeiou".includes(letter) || (letter === "y" && before.endsWith("c")) ? "v" : "c"),
    "",
  );
const measure = (word) => shape(word).split("vc").length - 1;
const endsShort = (word) => shape(word).endsWith("cvc") && !/[wxy]$/.test(word);

// Only the first rule whose suffix the word has is tried.
function rewrite(word, rules, allows) {
  const rule = rules.find(([suffix]) => word.length > suffix.length && word.endsWith(suffix));
  const root = rule && word.slice(0, -rule[0].length);
  return rule && allows(root, rule[0]) ? root + rule[1] : word;
}

function withoutTense(word) {
  if (/.eed$/.test(word)) return measure(word.slice(0, -3)) ? word.slice(0, -1) : word;
  const root = word.replace(/(ed|ing)$/, "");
  if (root === word || !shape(root).includes("v")) return word;
  if (/.(at|bl|iz)$/.test(root)) return `${root}e`;
  if (/([^aeioulsz])\1$/.test(root)) return root.slice(0, -1);
  return measure(root) === 1 && endsShort(root) ? `${root}e` : root;
}

export function stem(word) {
  if (word.length < 3 || word.length > 64 || !/[a-z]$/.test(word)) return word;
  word = withoutTense(rewrite(word, PLURALS, () => true));
  word = rewrite(word, [["y", "i"]], (root) => shape(root).includes("v"));
  word = rewrite(rewrite(word, DOUBLE_SUFFIXES, measure), SUFFIXES, measure);
  word = rewrite(
    word,
    LAST_SUFFIXES,
    (root, suffix) => measure(root) > 1 && (suffix !== "ion" || /[st]$/.test(root)),
  );
  word = rewrite(word, [["e", ""]], (root) => measure(root) > (endsShort(root) ? 1 : 0));
  return word.endsWith("ll") && measure(word) > 1 ? word.slice(0, -1) : word;
}
