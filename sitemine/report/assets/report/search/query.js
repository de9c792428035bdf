const PLAIN = /^[ -~‘’“”–—]*$/;
const ZERO_WIDTH = /[\u200b\u200c]/;

// Reads words and queries as `sitemine_analysis.text` does, by the patterns and lists that it lends.
export function wordReader({ patterns, sameLetters, breakWord, particles, stopWords, adverbs }) {
  const find = Object.fromEntries(
    Object.entries(patterns).map(([name, pattern]) => [name, new RegExp(pattern, "gu")]),
  );
  const stops = new Set(stopWords);
  const attachesTo = (group, word) => new RegExp(group.host, "u").test(word.normalize("NFD"));

  const fold = (text) =>
    text
      .replace(find.invisible, "").replace(find.tradeMark, " ").replace(find.sign, " $& ")
      .normalize("NFKC").replace(find.optionalMark, "").replace(find.apostrophe, "'").toLowerCase()
      .normalize("NFD").replace(find.accent, "").normalize("NFC")
      .replace(/./gu, (letter) => sameLetters[letter] ?? letter);

  function withoutParticle(word) {
    const hosts = particles.filter((group) => group.certainty === "sure").flatMap((group) =>
      [
        ...group.prefixes.filter((prefix) => word.startsWith(prefix)).map((prefix) =>
          word.slice(prefix.length)
        ),
        ...group.suffixes.filter((suffix) => word.endsWith(suffix)).map((suffix) =>
          word.slice(0, -suffix.length)
        ),
      ].filter((host) => host.length >= group.shortest && attachesTo(group, host))
    );
    return hosts.reduce(
      (shortest, host) => (host.length < shortest.length ? host : shortest),
      word,
    );
  }

  const withParticles = (word) => [
    word,
    ...particles.filter((group) => attachesTo(group, word))
      .flatMap((group) => [
        ...group.prefixes.map((prefix) => prefix + word),
        ...group.suffixes.map((suffix) => word + suffix),
      ]),
  ];

  // A phrase has, for each of its words, those that a page may have in its place.
  const typedPhrases = (query) =>
    [...query.matchAll(find.phrase)].map(([, quoted, run]) => {
      let folded = fold(quoted ?? run);
      if (run && folded.includes("'")) folded = withoutParticle(folded);
      const words = wordsIn(folded).map((word) =>
        [word, withoutParticle(word)].flatMap(withParticles)
      );
      return { words, isQuoted: !run, isStopWord: stops.has(run?.toLowerCase()) };
    }).filter((phrase) => phrase.words.length);

  const phrases = (query, isKnown) =>
    typedPhrases(query).map((phrase, at, all) => {
      const [verb, after] = [phrase, all[at + 1]].map((own) =>
        own?.words.map(([w]) => w).join(" ")
      );
      if (phrase.isQuoted || !adverbs.includes(after) || !isKnown(verb + after)) return phrase;
      return { words: [[...(phrase.isStopWord ? [] : [verb]), verb + after]] };
    });

  const wordsIn = (folded) =>
    Array.from(folded.matchAll(find.word), ([, word]) => word ?? breakWord);

  function wordsOfLine(line) {
    if (PLAIN.test(line)) return line.toLowerCase().match(/[a-z0-9]+/g) ?? [];
    // A zero-width space may join the parts of one word, or stand between two.
    const divided = line.split(" ").filter((run) => ZERO_WIDTH.test(run));
    const parts = divided.map((run) => run.split(ZERO_WIDTH).join(" "));
    return [line, ...parts].flatMap((
      text,
      at,
    ) => [...(at ? [breakWord] : []), ...wordsIn(fold(text))]);
  }

  return {
    phrases,
    words: (text) => text.split("\n").flatMap(wordsOfLine),
    // Each word with its place in the text.
    located: (text) =>
      Array.from(text.matchAll(find.word), ({ 0: written, index }) => ({
        word: fold(written),
        start: index,
        end: index + written.length,
      })),
  };
}
