// One partition's offsets over time.

import { faultLines } from "./axis.js";
import { el } from "./dom.js";
import { area, lines, stairs } from "./draw.js";
import { badge, fates, legend, number, placeName } from "./words.js";

/** @param {Result} result */
export function chartLegend(result) {
  /** @type {[string, string][]} */
  const stored = (result.places ?? []).map((name, i) => [`line-stored line-stored-${i}`, `committed to ${placeName(name)}`]);
  return legend([["line-end", "log end"], ["line-read", "read"], ["line-output", "output"], ...stored,
    ["gap", "passed, but not safe"], ["fate-lost band", "lost"]]);
}

/**
 * @param {Result} result
 * @param {Partition} partition
 * @param {number} index
 * @param {number} end
 */
export function chartRow(result, partition, index, end) {
  const changes = (result.steps ?? []).flatMap(({ at, offsets = [] }) =>
    offsets.filter(([p]) => p === index).map(([, read, output, next, exposed, ...stored]) => ({ x: at / end, read, output, next, exposed, stored })));
  const { arrivals = [], stretches = [] } = partition;
  const top = Math.max(1, ...arrivals.map((a) => a.end), ...changes.flatMap((c) => c.stored));
  const last = result.end / end;
  /** @param {(change: typeof changes[number]) => number} offset */
  const line = (offset) => stairs(changes.map((c) => [c.x, offset(c) / top]), last);

  /** @type {Point[]} */
  const logEnd = [[0, 0]];
  for (const a of arrivals) logEnd.push([a.since / end, logEnd[logEnd.length - 1][1]], [a.since / end, Math.min(a.offset + 1, a.end) / top], [a.at / end, a.end / top]);
  logEnd.push([last, logEnd[logEnd.length - 1][1]]);

  // The gap hangs below the position that a restart would use. Records that
  // are lost for good leave it, and lie as a band from when they were passed.
  const lost = stretches.filter((s) => s.fate === "lost");
  /** @param {number} next */
  const lostBelow = (next) => lost.reduce((sum, s) => sum + (s.until < next ? s.mix?.lost ?? s.until - s.from : 0), 0);
  const above = line((c) => offsetOf(partition, c.next)).flat();
  const below = line((c) => Math.max(0, offsetOf(partition, c.next) - Math.max(0, c.exposed - lostBelow(c.next)))).flat();
  const bands = lost.map((s) => {
    const from = changes.find((c) => c.next >= s.until)?.x ?? last;
    const high = Math.max(s.end / top, s.offset / top + 0.02);
    return area("fate-lost band", [[from, s.offset / top], [from, high], [last, high], [last, s.offset / top]]);
  });

  return el("div", "track chart",
    el("span", "label", el("b", "", partition.name), ...harmBadges(stretches)),
    el("div", { class: "plot", role: "img", "aria-label": `Offsets of ${partition.name} over time` },
      el("small", "top muted", `offset ${number(top)}`), area("gap", [...above, ...below.reverse()]), ...bands,
      lines("line-end", [logEnd]), lines("line-read", line((c) => c.read)), lines("line-output", line((c) => c.output)),
      ...(result.places ?? []).map((_, i) => lines(`line-stored line-stored-${i}`, line((c) => c.stored[i]))),
      ...faultLines(result, end)));
}

/**
 * The offset after the records that are numbered below a given one.
 * @param {Partition} partition
 * @param {number} record
 */
function offsetOf({ stretches = [] }, record) {
  const stretch = stretches.findLast((s) => s.from < record);
  return stretch ? stretch.offset + record - stretch.from : 0;
}

/** @param {Stretch[]} stretches */
function harmBadges(stretches) {
  return fates.filter((fate) => fate !== "delivered" && fate !== "not-owed").map((fate) => {
    const count = stretches.reduce((sum, s) => sum + ((s.mix ?? { [s.fate]: s.until - s.from })[fate] ?? 0), 0);
    return count > 0 && badge(fate, `${number(count)} ${fate}`);
  });
}
