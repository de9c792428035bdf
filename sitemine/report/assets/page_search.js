report.onFirstShow("search", () => {
  const MOST_SHOWN = 50;
  const input = document.getElementById("page-search");
  const status = document.getElementById("page-search-status");
  const results = document.getElementById("page-search-results");
  const { element } = report;
  const simplified = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  let pages = null;
  let timer = 0;

  function readPages() {
    return report.data("pages").map(([url, title, section, summary, words]) => ({
      url, title, section, summary,
      // In the order of their weight.
      fields: [title, `${url} ${summary}`, words].map(simplified),
    }));
  }

  function score(page, words) {
    let total = 1 / (10 + page.title.length);
    for (const word of words) {
      const field = page.fields.findIndex((text) => text.includes(word));
      if (field < 0) return 0;
      total += 3 ** -field;
    }
    return total;
  }

  function search() {
    pages ??= readPages();
    const words = simplified(input.value).match(/[\p{L}\p{N}_]+/gu) ?? [];
    const found = words.length ? pages.map((page) => [score(page, words), page]).filter(([total]) => total) : [];
    found.sort((a, b) => b[0] - a[0]);
    results.replaceChildren(...found.slice(0, MOST_SHOWN).map(([, page]) =>
      element("li", {},
        element("a", { href: page.url, dir: "auto" }, page.title),
        element("span", { className: "count", dir: "auto" }, page.section),
        element("p", { className: "note", dir: "auto" }, page.summary))));
    const shown = found.length > MOST_SHOWN ? `; showing ${MOST_SHOWN}` : "";
    status.textContent = words.length ? report.pages(found.length) + shown : "";
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, 120);
  });
});
