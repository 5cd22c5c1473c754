// One consumer in full: a scrubber over its lanes and offsets, then its records.

import { announce, draggable, shareAt, slider, ticks } from "./axis.js";
import { chartLegend, chartRow } from "./chart.js";
import { button, clamp, el, fill, folded, table } from "./dom.js";
import { percent } from "./draw.js";
import { laneRows } from "./lanes.js";
import { moment } from "./moment.js";
import { Records } from "./records.js";
import { badge, clock, outcome, plural } from "./words.js";

/** The kinds of step at which a long move of the scrubber stops. */
const landmarks = ["fault", "exit", "start", "plan"];

export class Detail {
  #index = 0;
  #moment = el("div", "moment");
  #knob = el("span", "knob");
  #counter = el("small", "muted");

  /**
   * @param {Result} result
   * @param {number} end of the time axis
   * @param {(at: number) => void} onScrub hears of each move that the user makes
   */
  constructor(result, end, onScrub) {
    this.result = result;
    this.steps = result.steps ?? [];
    this.end = end;
    this.onScrub = onScrub;
    this.records = new Records(result, (index) => {
      this.#scrub(index);
      this.#knob.focus();
    });
    const { partitions = [], partitionCount } = result;
    const ruler = el("div", "plot", ticks(end), slider(this.#knob, `Events of ${result.consumer}`, (by, far) => this.#move(by, far)));
    const rows = [...laneRows(result, end), el("div", "track", el("span", "label"), chartLegend(result)),
      ...partitions.map((partition, i) => chartRow(result, partition, i, end))];
    for (const plot of [ruler, ...rows.map((row) => row.querySelector("div"))]) {
      if (plot) draggable(plot, (event) => this.#scrub(this.#stepAt(shareAt(plot, event) * end)));
    }
    this.timeline = el("div", "timeline",
      el("div", "track scrubber", el("span", "label",
        button({ "aria-label": "Previous event" }, () => this.#move(-1, false), "‹"),
        button({ "aria-label": "Next event" }, () => this.#move(1, false), "›"), this.#counter), ruler),
      ...rows,
      partitionCount > partitions.length && el("p", "muted", `These are the ${partitions.length} partitions that fared worst, of ${partitionCount}. Counts cover them all.`));
    this.element = el("section", "card detail",
      el("div", "bar", el("h2", "", result.consumer), outcome(result), el("span", "muted", `of ${plural(result.counts.produced, "record")}`)),
      el("div", "split", this.timeline, el("aside", "", this.#moment)), this.records.element, ...explanation(result));
    this.#show(Math.max(0, this.steps.findIndex((step) => step.kind === "fault")));
  }

  /**
   * Shows the state at a time.
   * @param {number} at
   */
  seek(at) {
    this.#show(this.#stepAt(at));
  }

  /** @param {number} at */
  #stepAt(at) {
    return Math.max(0, this.steps.findLastIndex((step) => step.at <= at));
  }

  /**
   * @param {number} by
   * @param {boolean} far
   */
  #move(by, far) {
    let index = this.#index + by;
    while (far && this.steps[index] && !landmarks.includes(this.steps[index].kind)) index += by;
    this.#scrub(clamp(index, 0, this.steps.length - 1));
  }

  /** @param {number} index */
  #scrub(index) {
    this.onScrub(this.steps[index]?.at ?? 0);
    this.#show(index); // several steps can share a time
  }

  /** @param {number} index */
  #show(index) {
    const step = this.steps[index];
    if (!step) return;
    this.#index = index;
    this.timeline.style.setProperty("--now", percent(step.at / this.end));
    this.#knob.textContent = clock(step.at);
    this.#counter.textContent = `${index + 1} of ${this.steps.length}`;
    announce(this.#knob, index, this.steps.length - 1, `${clock(step.at)}: ${step.text}`);
    fill(this.#moment, ...moment(this.result, index));
  }
}

/** @param {Result} result */
function explanation({ causes = [], causeCount, findings = [], notes = [], unmet, settings }) {
  const reasons = [
    ...causes.map((cause) => el("li", "", badge(cause.harm, cause.mechanism), " ", cause.text)),
    ...causeCount > causes.length ? [el("li", "muted", `… and ${causeCount - causes.length} more, which --json lists`)] : [],
    ...findings.map((finding) => el("li", "", el("b", "", `${finding.kind}: `), finding.detail)),
    ...notes.map((note) => el("li", "muted", note)),
  ];
  return [
    reasons.length > 0 && el("div", "", el("h3", "", "Causes and findings"), el("ul", "reasons", ...reasons)),
    unmet && el("div", "", el("h3", "", "Expectation not met"), el("pre", "", unmet)),
    settings && folded(["Settings"], () => [table(["setting", "value", "from"], settings.map((s) => [s.name, s.value, s.source]))]),
  ];
}
