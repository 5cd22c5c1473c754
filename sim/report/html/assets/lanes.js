// Lanes: when each process ran, and when anything happened to it or to a store.

import { faultLines } from "./axis.js";
import { el } from "./dom.js";
import { lines, place } from "./draw.js";
import { clock, placeName } from "./words.js";

/**
 * A bar for each period in which a process ran.
 * @param {Lane} lane
 * @param {number} end
 */
export function lifeBars(lane, end) {
  return (lane.lives ?? []).map(({ from, until, exit }) =>
    place(el("i", { class: "life", title: `${lane.name} ran from ${clock(from)} to ${clock(until)}${exit ? `: ${exit}` : ""}` }), from / end, until / end));
}

/**
 * What lies under a lane's bars, until the run's end.
 * @param {Result} result
 * @param {number} end
 */
export function ground(result, end) {
  return place(el("i", "ground"), 0, result.end / end);
}

/**
 * @param {Result} result
 * @param {number} end
 */
export function laneRows(result, end) {
  return result.lanes.map((lane, index) => {
    const steps = (result.steps ?? []).filter((step) => step.lanes?.includes(index));
    const exits = (lane.lives ?? []).filter((life) => life.exit).map((life) =>
      place(el("b", { class: "exit", title: life.exit ?? "" }, life.exit === "stopped" ? "■" : "✕"), life.until / end));
    const note = lane.note ?? (lane.role === "place" ? "offsets" : "");
    return el("div", `track lane lane-${lane.role}`,
      el("span", "label", lane.role === "place" ? placeName(lane.name) : lane.name, " ", el("small", "muted", note)),
      el("div", "plot", ground(result, end), ...lifeBars(lane, end), lines("marks", steps.map(({ at }) => [[at / end, 0.3], [at / end, 0.7]])), ...faultLines(result, end), ...exits));
  });
}
