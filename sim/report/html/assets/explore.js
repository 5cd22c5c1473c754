// An exploration: for each consumer, a map of crash points by outcome.

import { announce, draggable, shareAt, slider, ticks } from "./axis.js";
import { button, clamp, download, el, fill, folded, table } from "./dom.js";
import { place } from "./draw.js";
import { heading, notRun, RunPanel } from "./run.js";
import { badge, clock, guaranteeBadge, legend, plural, verdictBadge } from "./words.js";

const nanosPerMilli = 1e6;

/**
 * The crash points of one kind of fault.
 * @param {CrashPoint[]} points
 * @param {number} end
 * @param {(point: CrashPoint, mark: HTMLElement) => string} onChoose returns the point in words
 */
function pointRow(points, end, onChoose) {
  const shares = points.map((point) => point.at / nanosPerMilli / end);
  const marks = points.map((point, i) => place(el("i", `point point-${point.verdict}`), shares[i]));
  const plot = el("div", "plot", ...marks);
  let chosen = -1;
  /** @param {number} index */
  const choose = (index) => {
    chosen = clamp(index, 0, points.length - 1);
    announce(plot, chosen, points.length - 1, onChoose(points[chosen], marks[chosen]));
  };
  slider(plot, `Crash points: ${points[0].fault}`, (by) => choose(chosen + by));
  draggable(plot, (event) => {
    const distances = shares.map((share) => Math.abs(share - shareAt(plot, event)));
    choose(distances.indexOf(Math.min(...distances)));
  });
  return el("div", "track", el("span", "label", points[0].fault), plot);
}

/**
 * @param {CrashPoint[]} points
 * @param {number} end
 */
function crashMap(points, end) {
  const caption = el("p", "caption muted", "Each mark is the worst of the trials at that moment. Click one.");
  /** @type {Parameters<typeof pointRow>[2]} */
  const onChoose = (point, mark) => {
    map.querySelector(".chosen")?.classList.remove("chosen");
    mark.classList.add("chosen");
    caption.classList.remove("muted");
    return fill(caption, verdictBadge(point.verdict), ` ${point.example}: at ${clock(point.at / nanosPerMilli)}, ${point.where} (the worst of ${plural(point.trials, "trial")})`).innerText;
  };
  const map = el("div", "map", el("div", "track", el("span", "label"), el("div", "ruler", ticks(end))),
    ...[...new Set(points.map((p) => p.fault))].map((fault) => pointRow(points.filter((p) => p.fault === fault), end, onChoose)),
    el("div", "bar", caption, el("span", "end", legend([...new Set(points.map((p) => p.verdict))].sort().map((v) => [`point point-${v}`, v])))));
  return map;
}

/**
 * A tile for each phase of work in which each kind of fault was tried.
 * @param {Phase[]} phases
 */
function phaseMap(phases) {
  /** @param {Phase} phase */
  const tile = ({ where, trials, verdicts = { clean: trials } }) => el("div", "tile", el("span", "", where), el("span", "outcome",
    ...Object.entries(verdicts).map(([verdict, n]) => verdictBadge(/** @type {Verdict} */ (verdict), `${verdict} in ${n} of ${trials}`))));
  return el("div", "phases", ...[...new Set(phases.map((p) => p.fault))].map((fault) =>
    el("div", "track", el("span", "label", fault), el("div", "tiles", ...phases.filter((p) => p.fault === fault).map(tile)))));
}

/**
 * @param {Counterexample} example
 * @param {Run | null | undefined} run
 * @param {...import("./dom.js").Child} summary
 */
function counterexample(example, run, ...summary) {
  return folded([badge(example.harm, example.mechanism), " ", ...summary], () => [
    el("pre", "", example.scenario),
    button("", () => download(`${example.mechanism}.yaml`, example.scenario), "Download the scenario"),
    run ? new RunPanel().show(run).element : undefined,
  ]);
}

/**
 * @param {Explored} result
 * @param {number} index
 * @param {number} end
 */
function explored(result, index, end) {
  const { points, conditions = [], runs = [] } = result;
  const examples = result.counterexamples ?? [];
  const windows = result.windows ?? [];
  return el("section", { class: "card explored", id: `consumer-${index}` },
    el("div", "bar", el("h2", "", result.consumer), guaranteeBadge(result.guarantee), el("span", "muted", result.evidence)),
    // Trials in real time share no clock, and so have no points.
    ...points ? [crashMap(points, end), folded(["The same, by phase of work"], () => [phaseMap(windows)])] : [phaseMap(windows)],
    examples.length + conditions.length > 0 && el("h3", "", "The smallest example of each cause"),
    ...examples.map((c, i) => counterexample(c, runs[i], el("span", "", c.cause))),
    ...conditions.map((c, i) => counterexample(c.counterexample, runs[examples.length + i], `Only if ${c.when}: `, el("span", "", c.counterexample.cause))),
    el("ul", "reasons muted", ...[...(result.not_tried ?? []).map((what) => `Not tried: ${what}`), ...result.notes ?? []].map((note) => el("li", "", note))));
}

/**
 * @param {HTMLElement} main
 * @param {Exploration} exploration
 */
export function showExploration(main, exploration) {
  const { results } = exploration;
  const end = 1.01 * results.flatMap((r) => r.points ?? []).reduce((latest, point) => Math.max(latest, point.at / nanosPerMilli), 1);
  fill(main, heading(exploration, el("p", "muted", "Each consumer was run again and again, with a fault at a different step. A guarantee is what no trial contradicted."),
    notRun(exploration)),
    results.length > 1 && el("section", "card", table(["consumer", "guarantee seen", "evidence"], results.map((r, i) =>
      [el("a", { href: `#consumer-${i}` }, r.consumer), guaranteeBadge(r.guarantee), r.evidence + (r.conditions ? `; worse under ${plural(r.conditions.length, "condition")}` : "")]))),
    ...results.map((result, i) => explored(result, i, end)));
}
