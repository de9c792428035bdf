// Filters and folds the outline of a site map that stands alone.
function enliven(outline) {
  const filter = document.getElementById("outline-filter");
  const status = document.getElementById("outline-status");
  const folds = [...outline.querySelectorAll("details")];
  // Laying out thousands of open sections would stall a phone.
  const MOST_OPENED = 300;
  let rows = null;
  let openBeforeFilter = null;
  let timer = 0;

  const simplified = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  function readRows() {
    return [...outline.querySelectorAll("li")].map((element) => {
      const parts = element.querySelector(".item").querySelectorAll(".title, p");
      return { element, text: simplified([...parts].map((part) => part.textContent).join(" ")) };
    });
  }

  function clearFilter() {
    for (const { element } of rows) {
      element.hidden = false;
      element.classList.remove("context");
    }
    for (const fold of folds) fold.open = openBeforeFilter.has(fold);
    openBeforeFilter = null;
    status.textContent = "";
  }

  function showMatches(words) {
    const found = rows.filter((row) => words.every((word) => row.text.includes(word)));
    const matches = new Set(found.slice(0, MOST_OPENED).map((row) => row.element));
    const above = new Set();
    const parentOf = (element) => element.parentElement.closest("li");
    for (const match of matches) {
      for (let parent = parentOf(match); parent; parent = parentOf(parent)) above.add(parent);
    }
    for (const { element } of rows) {
      // A matching section keeps its contents, folded, unless some of them match too.
      const parent = parentOf(element);
      const inside = parent !== null && !parent.hidden && !above.has(parent);
      element.hidden = !(matches.has(element) || above.has(element) || inside);
      element.classList.toggle("context", above.has(element) && !matches.has(element));
    }
    for (const fold of folds) fold.open = above.has(fold.parentElement);
    const count = `${found.length.toLocaleString("en")} ${
      found.length === 1 ? "match" : "matches"
    }`;
    status.textContent = found.length > matches.size ? `${count}; showing ${matches.size}` : count;
  }

  function applyFilter() {
    const words = simplified(filter.value).split(/\s+/).filter(Boolean);
    rows ??= readRows();
    openBeforeFilter ??= new Set(folds.filter((fold) => fold.open));
    if (words.length) showMatches(words);
    else clearFilter();
  }

  filter.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(applyFilter, 120);
  });
  for (const [id, open] of [["outline-open", true], ["outline-close", false]]) {
    const button = document.getElementById(id);
    button.hidden = folds.length === 0;
    button.addEventListener("click", () => folds.forEach((fold) => (fold.open = open)));
  }
  document.getElementById("outline-tools").hidden = false;
}

document.querySelectorAll("#outline").forEach(enliven);
