// A consumer's strips, with the story of the record that is chosen.

import { announce, slider } from "./axis.js";
import { clamp, el, fill } from "./dom.js";
import { place } from "./draw.js";
import { story } from "./story.js";
import { longestStrip, strip, stripLegend } from "./strip.js";

export class Records {
  #story = el("div", { class: "story", "aria-live": "polite" });
  #pointer = el("b", "pointer");
  /** @type {Chosen | undefined} */
  #chosen;

  /**
   * @param {Result} result
   * @param {(step: number) => void} onStep
   */
  constructor(result, onStep) {
    this.result = result;
    this.onStep = onStep;
    const { partitions = [] } = result;
    this.strips = partitions.map((partition, index) =>
      slider(strip(partition, longestStrip(result), (record) => this.choose({ partition: index, record })),
        `Records of ${partition.name}`, (by, far) => this.#move(index, by, far)));
    this.element = el("div", "records",
      el("div", "bar", el("h3", "", "Records"), el("span", "muted", "Click one for its story."), el("span", "end", stripLegend([result]))),
      ...partitions.map(({ name }, i) => el("div", "track", el("span", "label", name), this.strips[i])), this.#story);
    const harmed = result.causes?.find((cause) => cause.records)?.records?.[0];
    if (harmed) this.choose({ partition: harmed[0], record: harmed[1] });
  }

  /** @param {Chosen} chosen */
  choose(chosen) {
    this.#chosen = chosen;
    const { title, content } = story(this.result, chosen, this.onStep);
    const longest = longestStrip(this.result);
    fill(this.#story, ...content);
    this.strips[chosen.partition].append(place(this.#pointer, chosen.record / longest, (chosen.record + 1) / longest));
    announce(this.strips[chosen.partition], chosen.record, longest - 1, title);
  }

  /**
   * Goes to a neighbouring record or, if far, stretch.
   * @param {number} partition
   * @param {number} by
   * @param {boolean} far
   */
  #move(partition, by, far) {
    const { records = 0, stretches = [] } = this.result.partitions?.[partition] ?? {};
    const now = this.#chosen?.partition === partition ? this.#chosen.record : -1;
    const stretch = by > 0 ? stretches.find((s) => s.from > now) : stretches.findLast((s) => s.from < now);
    if (records > 0) this.choose({ partition, record: clamp(far ? stretch?.from ?? now : now + by, 0, records - 1) });
  }
}
