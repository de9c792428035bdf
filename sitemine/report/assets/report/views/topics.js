import { facet, numeric, pageColumns, plain, sectionColumn } from "../columns.js";
import { once, part, rowsOf } from "../data.js";
import { bars, element, heading, link, note } from "../dom.js";
import { address } from "../place.js";
import { site } from "../site.js";
import { table } from "../table.js";
import { topicMap } from "../topic_map.js";
import { pagesTable } from "./pages.js";

const topicAddress = (topic, more) => address("topic", { item: topic.label, ...more });
const topicLink = (topic) => link(topicAddress(topic), topic.label);
const largestFirst = (groups) =>
  [...groups].filter(([key]) => key).sort((a, b) => b[1].length - a[1].length);

const loadTopics = once(async () => {
  const { topics, members, misfiled } = await part("topics");
  topics.forEach((topic, number) => Object.assign(topic, { number, members: [] }));
  const rows = rowsOf(members);
  for (const row of rows) topics[row.topic].members.push(row);
  return {
    topics,
    byUrl: new Map(rows.map((row) => [row.url, row])),
    misfiled: rowsOf(misfiled),
    leftOut: members.leftOut,
  };
});

// A top section that holds nearly the whole site tells nothing, so the one below it is taken.
const mainSection = (page) =>
  page.section?.path.find((section) => section.page_count < 0.8 * site.root.page_count);
const pagesOf = (topic) => topic.members.map(({ url }) => site.byUrl.get(url)).filter(Boolean);
const sectionsOf = (topic) => largestFirst(Map.groupBy(pagesOf(topic), mainSection));

export async function topicLinkOf(url) {
  const { topics, byUrl } = await loadTopics();
  return byUrl.has(url) && topicLink(topics[byUrl.get(url).topic]);
}

export async function topicBars(section) {
  const { topics, byUrl } = await loadTopics();
  const groups = largestFirst(
    Map.groupBy(section.pages, (page) => topics[byUrl.get(page.url)?.topic]),
  );
  return groups.length > 0 &&
    bars(
      groups.map((
        [topic, pages],
      ) => [
        topic.label,
        pages.length,
        topicAddress(topic, { section: section.parent ? section.key : "" }),
      ]),
    );
}

function spread(topic) {
  const [first, ...others] = sectionsOf(topic);
  if (!first) return "";
  return `${topic.scattered ? "Scattered: " : ""}${first[0].title}${
    others.length ? ` and ${others.length} more` : ""
  }`;
}

export async function topicsView() {
  const { topics, misfiled } = await loadTopics();
  if (!topics.length) return [];
  return [
    note(
      "Pages are grouped by what they say. Each dot is a page, and topics that are alike lie close together.",
    ),
    topicMap(topics, topicAddress),
    table({
      noun: "topic",
      rows: topics,
      columns: [
        plain("Topic", "label", { cell: topicLink, look: "words" }),
        numeric("Pages", "size"),
        {
          title: "Telling phrases",
          value: (topic) => topic.keywords.join(" · "),
          look: "wide quiet",
        },
        { title: "Sections", value: spread, look: "words" },
      ],
    }),
    misfiled.length > 0 && [
      heading("Pages that read like another section"),
      table({
        noun: "page",
        key: "misfiled.",
        rows: misfiled,
        columns: [
          ...pageColumns("Page", (row) => row.url),
          sectionColumn((row) => row.url),
          plain("Would suit", "suggested", { look: "words" }),
        ],
      }),
    ],
  ];
}

export async function topicView(item) {
  const { topics, byUrl, leftOut } = await loadTopics();
  const topic = topics.find(({ label }) => label === item);
  if (!topic) return null;
  const [pages, sections] = [pagesOf(topic), sectionsOf(topic)];
  const finer = (page) => byUrl.get(page.url).finer;
  return [
    topic.label,
    heading("Telling phrases"),
    element(
      "p",
      { className: "actions" },
      topic.keywords.map((phrase) => link(address("search", { q: `"${phrase}"` }), phrase)),
    ),
    sections.length > 0 && [
      heading("The sections that it lies in"),
      bars(
        sections.map((
          [section, held],
        ) => [section.title, held.length, topicAddress(topic, { section: section.key })]),
      ),
    ],
    heading("Its pages, the most typical first"),
    pagesTable(pages, {
      columns: pages.some(finer) ? [{ title: "Subtopic", value: finer, look: "words" }] : [],
      facets: [facet("finer", "Subtopic", pages, finer)],
      leftOut: leftOut || site.leftOut,
    }),
  ];
}
