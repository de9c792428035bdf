// Reads a query as `sitemine_analysis.text.search_phrases` does, by the patterns and lists that it lends.
function queryReader({ patterns, sameLetters, breakWord, particles }) {
  const find = Object.fromEntries(
    Object.entries(patterns).map(([name, pattern]) => [name, new RegExp(pattern, "gu")]));
  const attachesTo = (group, word) => new RegExp(group.host, "u").test(word.normalize("NFD"));

  const fold = (text) => text
    .replace(find.invisible, "").replace(find.tradeMark, " ").replace(find.sign, " $& ")
    .normalize("NFKC").replace(find.optionalMark, "").replace(find.apostrophe, "'").toLowerCase()
    .normalize("NFD").replace(find.accent, "").normalize("NFC")
    .replace(/./gu, (letter) => sameLetters[letter] ?? letter);

  function withoutParticle(word) {
    const hosts = particles.filter((group) => group.certainty === "sure").flatMap((group) => [
      ...group.prefixes.filter((prefix) => word.startsWith(prefix)).map((prefix) => word.slice(prefix.length)),
      ...group.suffixes.filter((suffix) => word.endsWith(suffix)).map((suffix) => word.slice(0, -suffix.length)),
    ].filter((host) => host.length >= group.shortest && attachesTo(group, host)));
    return hosts.reduce((shortest, host) => (host.length < shortest.length ? host : shortest), word);
  }

  const withParticles = (word) => [word, ...particles.filter((group) => attachesTo(group, word))
    .flatMap((group) => [
      ...group.prefixes.map((prefix) => prefix + word),
      ...group.suffixes.map((suffix) => word + suffix),
    ])];

  // A list of phrases. A phrase has, for each of its words, those that a page may have in its place.
  return (query) => [...query.matchAll(find.phrase)].map(([, quoted, run]) => {
    let folded = fold(quoted ?? run);
    if (run && folded.includes("'")) folded = withoutParticle(folded);
    return [...folded.matchAll(find.word)]
      .map(([, word]) => [word ?? breakWord, withoutParticle(word ?? breakWord)].flatMap(withParticles));
  }).filter((phrase) => phrase.length);
}
