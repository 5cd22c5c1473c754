// Names and marks. An outcome always has a mark or a pattern besides its colour.

import { el } from "./dom.js";

/** @type {Record<Fate, string>} The style sheet draws the mark of a duplicate: two sheets. */
const fateMarks = {
  lost: "✕", phantom: "+", stalled: "…", expired: "∅", duplicated: "", skipped: "»", delivered: "✓", "not-owed": "–",
};

/** The fates, the worst first. */
export const fates = /** @type {Fate[]} */ (Object.keys(fateMarks));

/** @type {Record<Verdict, Fate | undefined>} */
const verdictFates = {
  loses: "lost", phantoms: "phantom", stalls: "stalled", expires: "expired", duplicates: "duplicated", clean: "delivered",
  "not-applicable": "not-owed", inconclusive: undefined,
};

/** @type {Record<Guarantee, Fate | undefined>} */
const guaranteeFates = {
  "exactly-once": "delivered", "at-least-once": "duplicated", "at-most-once": "lost", none: "lost", inconclusive: undefined,
};

/** @type {Record<string, string | undefined>} */
const placeNames = { kafka: "Kafka", zookeeper: "ZooKeeper", store: "offset store" };

const numberFormat = new Intl.NumberFormat("en");

/** @param {number} n */
export function number(n) {
  return numberFormat.format(n);
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function plural(n, noun) {
  return `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} ms */
export function clock(ms) {
  return `${Math.round(ms) / 1000}s`;
}

/** @param {string} name */
export function placeName(name) {
  return Object.hasOwn(placeNames, name) ? placeNames[name] : name;
}

/**
 * @param {Fate | undefined} fate undefined for an outcome in doubt
 * @param {string} text
 */
export function badge(fate, text) {
  return el("span", `badge tone-${fate ?? "doubt"}`, el("span", { class: "mark", "aria-hidden": "true" }, fate ? fateMarks[fate] : "?"), text);
}

/**
 * @param {Verdict} verdict
 * @param {string} text
 */
export function verdictBadge(verdict, text = verdict.replace("-", " ")) {
  return badge(verdictFates[verdict], text);
}

/** @param {Guarantee} guarantee */
export function guaranteeBadge(guarantee) {
  return badge(guaranteeFates[guarantee], guarantee === "none" ? "no guarantee" : guarantee);
}

/**
 * One badge for each harm that a consumer did, or else its verdict.
 * @param {Result} result
 */
export function outcome({ verdict, counts }) {
  const harms = fates.filter((fate) => counts[fate] > 0).map((fate) => badge(fate, `${number(counts[fate])} ${fate}`));
  return el("span", "outcome", (harms.length === 0 || verdict === "inconclusive") && verdictBadge(verdict), ...harms);
}

/** @param {[sample: string, text: string][]} entries the class of each sample, and what it means */
export function legend(entries) {
  return el("ul", "legend", ...entries.map(([sample, text]) => el("li", "", el("span", `sample ${sample}`), text)));
}
