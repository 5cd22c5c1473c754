// What is in memory and what is durable after one step.

import { el } from "./dom.js";
import { when } from "./story.js";
import { badge, number, placeName, plural } from "./words.js";

/**
 * @param {string} name
 * @param {...import("./dom.js").Child} value
 */
function fact(name, ...value) {
  return el("div", "fact", el("span", "", name), el("b", "", ...value));
}

/**
 * @param {Result} result
 * @param {number} index of a step
 */
export function moment({ steps = [], partitions = [], places = [], lanes }, index) {
  const step = steps[index];
  if (!step) return [];
  const past = steps.slice(0, index + 1);
  const [inMemory, inWAL, inSink, exposed, uncommitted] = past.findLast((s) => s.totals)?.totals ?? [0, 0, 0, 0, 0];
  const latest = new Map(past.flatMap((s) => s.offsets ?? []).map(([p, read, , , , ...stored]) => [p, { read, stored }]));
  /** @param {(state: {read: number, stored: number[]}) => number} pick */
  const offsets = (pick) => partitions.map((_, p) => {
    const state = latest.get(p);
    return state && pick(state) >= 0 ? pick(state) : "–";
  }).join(" · ");
  // Of some consumers, all that is known is what their sink holds at the end.
  const timed = steps.some((s) => s.kind === "output") || !steps.some((s) => s.kind === "readback");

  return [
    el("div", "event", el("b", "", when(step)), step.events !== undefined && el("small", "muted", ` ${step.events} events`), el("p", "", step.text)),
    el("section", "volatile", el("h4", "", "In memory ", el("small", "muted", "dies with the process")),
      timed && fact("not yet output", plural(inMemory, "record")), fact("read up to", offsets((s) => s.read))),
    el("section", "durable", el("h4", "", "Durable ", el("small", "muted", "survives a crash")),
      lanes.some((lane) => lane.name === "WAL") && fact("WAL, not yet output", plural(inWAL, "record")),
      fact("sink", timed ? plural(inSink, "record") : "read only at the end"),
      ...places.map((name, i) => fact(placeName(name) ?? name, offsets((s) => s.stored[i])))),
    timed && el("section", "", el("h4", "", "A restart from here would"),
      el("div", "outcome", exposed > 0 && badge("lost", `miss ${number(exposed)}`),
        uncommitted > 0 && badge("duplicated", `read ${number(uncommitted)} again`),
        exposed === 0 && badge("delivered", "miss nothing"))),
  ];
}
