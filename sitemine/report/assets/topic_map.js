report.onFirstShow("topics", () => {
  const SIZE = 1000;
  const MOST_DOTS = 4000;
  const holder = document.getElementById("topic-map");
  if (!holder) return;
  const topics = report.data("topics");
  const all = topics.flatMap((topic) => topic.points);
  const step = Math.ceil(all.length / MOST_DOTS);
  const radius = Math.min(14, Math.max(2.5, 170 / Math.sqrt(all.length / step)));
  const [width, height] = [0, 1].map((axis) => SIZE * all.reduce((most, point) => Math.max(most, point[axis]), 0));

  function shape(tag, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  const picture = shape("svg", {
    viewBox: `-70 -30 ${width + 140} ${height + 60}`,
    role: "img",
    "aria-label": "A map of the topics that are listed beside it",
  });
  const labels = [];
  topics.forEach(({ label, points }, turn) => {
    const dots = points.filter((_, at) => at % step === 0).map(([x, y, url, title]) =>
      shape("a", { href: url, tabindex: -1 },
        shape("circle", { cx: SIZE * x, cy: SIZE * y, r: radius }, shape("title", {}, title))));
    const group = shape("g", {}, ...dots);
    group.style.setProperty("--turn", turn);
    picture.append(group);
    const [x, y] = [0, 1].map((axis) => (SIZE * points.reduce((sum, point) => sum + point[axis], 0)) / points.length);
    labels.push(shape("text", { x, y }, label.length > 24 ? `${label.slice(0, 23)}…` : label));
    const entry = document.getElementById(`topic-${turn}`);
    entry.addEventListener("toggle", () => group.classList.toggle("chosen", entry.open));
  });
  picture.append(...labels);
  holder.append(picture);

  // Of two labels that would cover each other, the larger topic's stays.
  const kept = [];
  for (const label of labels) {
    const box = label.getBoundingClientRect();
    const covers = (other) =>
      box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
    if (kept.some(covers)) label.remove();
    else kept.push(box);
  }
});
