// The pages' links and resources. One that many pages share is stored once.
import { tablePart } from "./data.js";
import { site } from "./site.js";

export const loadLinks = tablePart("links");
export const loadResources = tablePart("resources");

export const heldBy = ({ rows, byPage }, page) =>
  byPage[site.pages.indexOf(page)].map((number) => rows[number]);

export function referringTo({ rows, byPage }, url) {
  const isWanted = rows.map((row) => row.url === url);
  return byPage.flatMap((numbers, at) =>
    numbers.filter((number) => isWanted[number]).map((number) => ({
      ...rows[number],
      source: site.pages[at].url,
    }))
  );
}
