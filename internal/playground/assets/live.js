// A run whose faults can be dragged, and that is run again at each change.

import { announce, draggable, shareAt, slider } from "../../../sim/report/html/assets/axis.js";
import { clamp, el, fill } from "../../../sim/report/html/assets/dom.js";
import { place } from "../../../sim/report/html/assets/draw.js";
import { lengthOf } from "../../../sim/report/html/assets/run.js";
import { badge, clock } from "../../../sim/report/html/assets/words.js";

/**
 * Asks the server for a state's results, or else why there are none.
 * @param {URLSearchParams} state
 * @returns {Promise<Answer | string>}
 */
async function ask(state) {
  try {
    const response = await fetch("/api/run", { method: "POST", body: state });
    return await (response.ok ? response.json() : response.text());
  } catch {
    return "The server does not answer. Is `offsetlab serve` still running?";
  }
}

export class LiveRun {
  /** The fields are those of state.go. Call refresh after a change. */
  state = new URLSearchParams();
  #error = el("pre", { class: "error", role: "alert" });
  #status = el("p", { class: "status", role: "status" });
  /** @type {{element: HTMLElement, at: number}[]} */
  #handles = [];
  #end = 1;
  #asking = false;
  #changed = false;
  /** The axis never shrinks when a fault is moved, and holds still while one is held. */
  #moved = false;
  #held = false;

  /**
   * @param {import("../../../sim/report/html/assets/run.js").RunPanel} panel
   * @param {(answer: Answer) => void} onAnswer hears of each answer that no change has overtaken
   */
  constructor(panel, onAnswer) {
    this.panel = panel;
    this.onAnswer = onAnswer;
    this.element = el("div", "live", this.#error, this.#status, panel.element);
    panel.element.hidden = true;
  }

  /**
   * Runs the state. One request is out at a time, and the next takes the latest state.
   * @param {boolean} moved whether only a fault's time has changed
   */
  async refresh(moved = false) {
    [this.#changed, this.#moved] = [true, moved];
    if (this.#asking) return;
    [this.#asking, this.element.ariaBusy] = [true, "true"];
    try {
      while (this.#changed) {
        this.#changed = false;
        const answer = await ask(this.state);
        fill(this.#error, typeof answer === "string" && answer);
        if (typeof answer !== "string") this.#show(answer);
      }
    } finally {
      [this.#asking, this.element.ariaBusy] = [false, "false"];
    }
  }

  /** Adds a kill after the other faults. */
  addCrash() {
    const after = Math.max(0, ...this.#handles.map((handle) => handle.at));
    this.#setTime(this.#handles.length, Math.round((after + (this.#end - after) / 3) / 500) * 500);
    this.refresh();
  }

  /** @param {Answer} answer */
  #show(answer) {
    const { run, faults = [], expects } = answer;
    if (!this.#held) this.#end = Math.max(this.#moved ? this.#end : 0, lengthOf(run), ...faults.map((fault) => fault.at));
    this.panel.show(run, this.#end, this.#held).element.hidden = false;
    const unmet = run.results.filter((result) => result.unmet).map((result) => result.consumer);
    fill(this.#status, expects && (unmet.length > 0 ? badge("stalled", `The expectation is not met by ${unmet.join(", ")}`) : badge("delivered", "The expectation is met")));
    if (this.#changed) return;

    for (const gone of this.#handles.splice(faults.length)) gone.element.remove();
    faults.forEach((fault, index) => {
      const { element } = this.#handles[index] ??= this.#newHandle(index);
      Object.assign(element, { title: `${fault.text}. Drag it, or use the arrow keys.`, ariaLabel: `Time of the fault: ${fault.do}` });
      element.dataset.fault = fault.do;
      element.classList.toggle("untimed", !fault.timed);
      this.#placeHandle(index, fault.at);
    });
    this.onAnswer(answer);
  }

  /** @param {number} index */
  #newHandle(index) {
    const element = el("span", "handle");
    // A round time near a thousandth of the axis.
    const grain = () => 10 ** Math.max(0, Math.round(Math.log10(this.#end / 1000)));
    /** @param {number} at */
    const move = (at) => {
      const rounded = Math.round(clamp(at, 0, this.#end) / grain()) * grain();
      if (rounded === this.#handles[index].at) return;
      this.#placeHandle(index, rounded);
      this.#setTime(index, rounded);
      this.refresh(true);
    };
    let grip = 0; // how far from its middle the handle is held
    draggable(element, (event) => {
      const at = shareAt(this.panel.rail, event) * this.#end;
      if (this.#held) move(at - grip);
      else [this.#held, grip] = [true, at - this.#handles[index].at];
    });
    element.addEventListener("lostpointercapture", () => {
      this.#held = false;
      this.refresh(true);
    });
    slider(element, "", (by, far) => move(this.#handles[index].at + by * grain() * (far ? 10 : 1)));
    this.panel.rail.append(element);
    return { element, at: 0 };
  }

  /**
   * @param {number} index
   * @param {number} at
   */
  #placeHandle(index, at) {
    const { element } = Object.assign(this.#handles[index], { at });
    fill(place(element, Math.min(at / this.#end, 1)), `${element.dataset.fault} ${clock(at)}`);
    announce(element, at, this.#end, clock(at));
  }

  /**
   * @param {number} index
   * @param {number} at
   */
  #setTime(index, at) {
    const others = this.state.getAll("at").filter((move) => parseInt(move) !== index);
    this.state.delete("at");
    for (const move of [...others, `${index}:${clock(at)}`].sort((a, b) => parseInt(a) - parseInt(b))) this.state.append("at", move);
  }
}
