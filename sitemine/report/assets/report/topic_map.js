// The topics' pages as dots on a plane.
import { element, note } from "./dom.js";
import { pageAddress, titleOf } from "./site.js";

const SIZE = 1000;
const [SIDE, HALF_A_LETTER] = [70, 11];
const MOST_DOTS = 4000;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Of two labels that would cover each other, the larger topic's stays.
function thinOut(labels) {
  const kept = [];
  for (const label of labels) {
    const box = label.getBoundingClientRect();
    const covers = (other) =>
      box.left < other.right && other.left < box.right && box.top < other.bottom &&
      other.top < box.bottom;
    if (kept.some(covers)) label.remove();
    else kept.push(box);
  }
}

export function topicMap(topics, addressOf) {
  const placed = topics.filter(({ members }) => members.length && members[0].x !== null);
  const all = placed.flatMap((topic) => topic.members);
  if (!all.length) return null;
  const step = Math.ceil(all.length / MOST_DOTS);
  const r = Math.min(14, Math.max(2.5, 170 / Math.sqrt(all.length / step)));
  const [width, height] = ["x", "y"].map((axis) =>
    SIZE * all.reduce((most, dot) => Math.max(most, dot[axis]), 0)
  );
  const dot = ({ x, y, url }) =>
    shape(
      "a",
      { href: pageAddress(url), tabindex: -1 },
      shape("circle", { cx: SIZE * x, cy: SIZE * y, r }, shape("title", {}, titleOf(url))),
    );
  const groups = placed.map(({ members, number }) =>
    shape(
      "g",
      { style: `--turn: ${number}` },
      ...members.filter((_, at) => at % step === 0).map(dot),
    )
  );
  const labels = placed.map((topic) => {
    const { members, label } = topic;
    const [x, y] = ["x", "y"].map((axis) =>
      (SIZE * members.reduce((sum, dot) => sum + dot[axis], 0)) / members.length
    );
    const text = label.length > 24 ? `${label.slice(0, 23)}…` : label;
    const margin = Math.min(width / 2, HALF_A_LETTER * text.length - SIDE);
    return shape(
      "a",
      { href: addressOf(topic), tabindex: -1 },
      shape("text", { x: Math.max(margin, Math.min(width - margin, x)), y }, text),
    );
  });
  requestAnimationFrame(() => thinOut(labels));
  const picture = shape(
    "svg",
    {
      viewBox: `${-SIDE} -30 ${width + 2 * SIDE} ${height + 60}`,
      role: "img",
      "aria-label": "A map of the topics that are listed below",
    },
    ...groups,
    ...labels,
  );
  return element(
    "div",
    { id: "topic-map" },
    picture,
    step > 1 && note(`One page in ${step} is drawn.`),
    placed.length < topics.length && note(`The ${placed.length} largest topics are drawn.`),
  );
}
