report.onFirstShow("treemap", () => {
  const MOST_TILES = 80;
  const HEADING_HEIGHT = 44;
  const area = document.getElementById("treemap");
  const trail = document.getElementById("treemap-trail");
  const { element } = report;
  const section = ([title, url, size, children]) => ({ title, url, size, children: children.map(section) });
  let path = [section(report.data("tree"))];

  // The largest first. What would be too small to choose is gathered in one tile.
  function parts(node, most) {
    const sorted = [...node.children].sort((a, b) => b.size - a.size);
    if (sorted.length <= most) return sorted;
    const rest = sorted.splice(most - 1);
    const size = rest.reduce((sum, part) => sum + part.size, 0);
    return [...sorted, { title: `${rest.length.toLocaleString("en")} more`, size, children: rest }];
  }

  // After Bruls, Huizing and van Wijk, "Squarified Treemaps".
  function squarified(nodes, width, height) {
    const unit = (width * height) / nodes.reduce((sum, node) => sum + node.size, 0);
    const boxes = [];
    let [x, y] = [0, 0];
    while (boxes.length < nodes.length) {
      const isWide = width - x > height - y;
      const side = isWide ? height - y : width - x;
      const thickness = (row) => (row.reduce((sum, node) => sum + node.size, 0) * unit) / side;
      const worst = (row) => {
        const square = thickness(row) ** 2;
        return Math.max(...row.map(({ size }) => Math.max(square / (size * unit), (size * unit) / square)));
      };
      const row = [nodes[boxes.length]];
      for (const node of nodes.slice(boxes.length + 1)) {
        if (worst([...row, node]) > worst(row)) break;
        row.push(node);
      }
      const across = thickness(row);
      let along = 0;
      for (const node of row) {
        const length = (node.size * unit) / across;
        boxes.push(isWide ? [x, y + along, across, length] : [x + along, y, length, across]);
        along += length;
      }
      if (isWide) x += across;
      else y += across;
    }
    return boxes;
  }

  function placed(made, [left, top, width, height]) {
    for (const [name, value] of Object.entries({ left, top, width, height })) made.style[name] = `${value}px`;
    return made;
  }

  function tile(node, box, turn) {
    const [, , width, height] = box;
    const isSection = node.children.length > 0;
    const name = isSection ? `${node.title}, ${report.pages(node.size)}` : node.title;
    const made = element(isSection ? "button" : "a", { className: "tile", title: name, ariaLabel: name });
    if (isSection) made.addEventListener("click", () => zoom([...path, node]));
    else if (node.url) made.href = node.url;
    if (width > 46 && height > 22) made.append(element("b", { dir: "auto" }, node.title));
    if (isSection && height > HEADING_HEIGHT) made.append(element("small", {}, report.pages(node.size)));
    if (isSection && width > 70 && height > 2 * HEADING_HEIGHT) {
      const inner = parts(node, 40);
      squarified(inner, width - 10, height - HEADING_HEIGHT - 7).forEach(([x, y, w, h], at) => {
        const label = w > 60 && h > 20 ? inner[at].title : "";
        made.append(placed(element("span", { dir: "auto" }, label), [x + 3, y + HEADING_HEIGHT, w, h]));
      });
    }
    made.style.setProperty("--turn", turn);
    return placed(made, box);
  }

  function draw() {
    if (!area.clientWidth) return;
    const here = path.at(-1);
    const nodes = here.children.length ? parts(here, area.clientWidth < 500 ? MOST_TILES / 2 : MOST_TILES) : [here];
    const boxes = squarified(nodes, area.clientWidth, area.clientHeight);
    area.replaceChildren(...nodes.map((node, at) => tile(node, boxes[at], at)));
    const above = path.slice(0, -1).map((node, depth) =>
      element("button", { type: "button", onclick: () => zoom(path.slice(0, depth + 1)) }, node.title));
    const current = here.url ? element("a", { href: here.url }, here.title) : element("span", {}, here.title);
    trail.replaceChildren(...above, current);
  }

  function zoom(to) {
    path = to;
    draw();
    area.firstElementChild.focus({ preventScroll: true });
  }

  area.parentElement.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && path.length > 1) zoom(path.slice(0, -1));
  });
  new ResizeObserver(draw).observe(area);
});
