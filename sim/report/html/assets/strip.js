// A strip: one partition's records in order, each marked with its fate.

import { shareAt } from "./axis.js";
import { clamp, el } from "./dom.js";
import { place } from "./draw.js";
import { fates, legend } from "./words.js";

/** Up to this many records, a strip shows each as a cell. */
const mostCells = 160;

/**
 * @param {Partition} partition
 * @param {number} longest the records of the longest strip beside it
 * @param {(record: number) => void} onChoose
 */
export function strip(partition, longest, onChoose) {
  const element = el("div", longest <= mostCells ? "strip cells" : "strip");
  element.style.setProperty("--records", String(longest));
  for (const { from, until, fate } of partition.stretches ?? []) {
    const piece = place(el("i", `fate-${fate}`), from / longest, until / longest);
    // A short stretch is drawn wider than its share, and a click on it means one of its records.
    piece.addEventListener("click", (event) => onChoose(clamp(Math.floor(shareAt(element, event) * longest), from, until - 1)));
    element.append(piece);
  }
  return element;
}

/** @param {Result} result */
export function longestStrip({ partitions = [] }) {
  return Math.max(1, ...partitions.map((p) => p.records));
}

/**
 * Names the fates that occur.
 * @param {Result[]} results
 */
export function stripLegend(results) {
  const seen = new Set(results.flatMap((r) => r.partitions ?? []).flatMap((p) => p.stretches ?? []).map((s) => s.fate));
  return legend(fates.filter((fate) => seen.has(fate)).reverse().map((fate) => [`fate-${fate}`, fate.replace("-", " ")]));
}
