// One row for each consumer: its outcome, its risk over time, its records, and why.

import { faultLines } from "./axis.js";
import { button, el } from "./dom.js";
import { area, lines, stairs } from "./draw.js";
import { ground, lifeBars } from "./lanes.js";
import { longestStrip, strip } from "./strip.js";
import { legend, outcome, plural } from "./words.js";

/** Exposed records rise above a row's life line, and uncommitted ones hang below it. */
const risks = [
  { total: 3, direction: 1, name: "exposed", text: "position ahead of output: a crash here loses records" },
  { total: 4, direction: -1, name: "uncommitted", text: "output ahead of position: a crash here reads them again" },
];

export function riskLegend() {
  return legend([...risks.map(({ name, text }) => /** @type {[string, string]} */ ([name, text])), ["struck", "fault"], ["down", "down"]]);
}

/**
 * The highest risk in any row, so that all share a scale.
 * @param {Result[]} results
 */
export function peakRisk(results) {
  return results.flatMap((r) => r.steps ?? []).reduce((peak, { totals }) => Math.max(peak, ...risks.map((risk) => totals?.[risk.total] ?? 0)), 1);
}

/**
 * @param {Result} result
 * @param {{end: number, peak: number}} scale
 */
function riskPlot(result, { end, peak }) {
  const shapes = risks.flatMap(({ total, direction, name }) => {
    /** @type {Point[]} A square root keeps a few records visible beside many. */
    const changes = (result.steps ?? []).flatMap(({ at, totals }) => totals ? [[at / end, Math.sqrt(totals[total] / peak)]] : []);
    if (!changes.some(([, y]) => y > 0)) return [];
    /** @type {Point[][]} */
    const outlines = stairs(changes.map(([x, y]) => [x, y || -1]), result.end / end).map((piece) =>
      [[piece[0][0], 0], ...piece, [piece[piece.length - 1][0], 0]].map(([x, y]) => [x, 0.5 + direction * y / 2]));
    return [area(name, outlines.flat()), lines(`edge-${name}`, outlines)];
  });
  const lives = result.lanes.filter((lane) => lane.role === "main").flatMap((lane) => lifeBars(lane, end));
  return el("div", { class: "plot", role: "img", "aria-label": `Records at risk over time in ${result.consumer}` }, ground(result, end), ...shapes, ...lives, ...faultLines(result, end));
}

/** @param {Result} result */
function reason({ causes, causeCount, notes, verdict, counts }) {
  if (verdict === "inconclusive" || verdict === "not-applicable") return notes?.[0] ?? "";
  if (causes) return causes[0].text + (causeCount > 1 ? ` (+${causeCount - 1} more)` : "");
  return counts.skipped > 0 ? "No record is lost or held twice." : `The sink holds each of the ${plural(counts.owed, "record")} owed, once.`;
}

/**
 * @param {Result} result
 * @param {{end: number, peak: number}} scale
 * @param {(chosen?: Chosen) => void} onOpen
 */
export function overviewRow(result, scale, onOpen) {
  const why = reason(result);
  const mechanism = result.verdict !== "inconclusive" && result.causes?.[0].mechanism.replaceAll("-", " ").replace(/\bwal\b/, "WAL");
  const row = el("div", { class: "row", "data-consumer": result.consumer },
    button("who", () => onOpen(), el("b", "", result.consumer), outcome(result)),
    riskPlot(result, scale),
    el("div", "strips", ...(result.partitions ?? []).map((p, partition) => strip(p, longestStrip(result), (record) => onOpen({ partition, record })))),
    el("p", { class: "why", title: why }, result.unmet && el("b", "unmet", "Not as expected. "), mechanism && el("b", "", `${mechanism}: `), why));
  row.querySelector(".plot")?.addEventListener("click", () => onOpen());
  return row;
}
