report.onFirstShow("search", () => {
  const MOST_SHOWN = 50;
  // Only a word in ASCII is completed: one more sign of another script often makes another word.
  const BEING_TYPED = /(^|\s)[a-z0-9]+$/i;
  const input = document.getElementById("page-search");
  const status = document.getElementById("page-search-status");
  const results = document.getElementById("page-search-results");
  const { element } = report;
  let index = null;
  let timer = 0;

  function readIndex() {
    const { words, texts, rules } = report.data("search");
    return {
      readQuery: queryReader(rules),
      words: words.split(" ").map((word, at) => ({ word, term: stem(word), number: at.toString(16) })),
      pages: report.data("pages").map(([url, title, section, summary], at) => ({
        url, title, section, summary,
        // In the order of their weight.
        fields: texts[at].map((numbers) => ` ${numbers} `),
      })),
    };
  }

  const numbersWhere = (test) => index.words.filter(test).map(({ number }) => number);

  function numbersOf(forms) {
    const terms = new Set(forms.map(stem));
    return numbersWhere(({ term }) => terms.has(term));
  }

  function score(page, patterns) {
    let total = 1 / (10 + page.title.length);
    for (const pattern of patterns) {
      const field = page.fields.findIndex((numbers) => pattern.test(numbers));
      if (field < 0) return 0;
      total += 3 ** -field;
    }
    return total;
  }

  // Each phrase has, for each of its words, the numbers that may stand in its place.
  function pagesWith(phrases) {
    if (!phrases.length || phrases.flat().some((numbers) => !numbers.length)) return [];
    const patterns = phrases.map((phrase) =>
      new RegExp(` ${phrase.map((numbers) => `(?:${numbers.join("|")}) `).join("")}`));
    return index.pages.map((page) => [score(page, patterns), page]).filter(([total]) => total)
      .sort((a, b) => b[0] - a[0]).map(([, page]) => page);
  }

  function search() {
    index ??= readIndex();
    const phrases = index.readQuery(input.value).map((phrase) => phrase.map(numbersOf));
    let found = pagesWith(phrases);
    let note = "";
    if (!found.length && BEING_TYPED.test(input.value)) {
      const start = input.value.split(/\s/).at(-1).toLowerCase();
      found = pagesWith([...phrases.slice(0, -1), [numbersWhere(({ word }) => word.startsWith(start))]]);
      if (found.length) note = ` with a word that begins “${start}”`;
    }
    results.replaceChildren(...found.slice(0, MOST_SHOWN).map((page) =>
      element("li", {},
        element("a", { href: page.url, dir: "auto" }, page.title),
        element("span", { className: "count", dir: "auto" }, page.section),
        element("p", { className: "note", dir: "auto" }, page.summary))));
    const shown = found.length > MOST_SHOWN ? `; showing ${MOST_SHOWN}` : "";
    status.textContent = phrases.length ? report.pages(found.length) + note + shown : "";
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, 120);
  });
});
