// The playground's controls. Each changes the state, which the address keeps.

import { button, download, el, fill } from "../../../sim/report/html/assets/dom.js";
import { RunPanel } from "../../../sim/report/html/assets/run.js";
import { LiveRun } from "./live.js";

/** How long typing or dragging must pause before it is acted on, in milliseconds. */
const pause = 300;

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

const scenario = /** @type {HTMLSelectElement} */ (byId("scenario"));
const editor = /** @type {HTMLTextAreaElement} */ (byId("yaml"));
const settings = [...byId("settings").getElementsByTagName("input")];
const live = new LiveRun(new RunPanel(), showControls);
/** @type {Answer | undefined} */
let shown;
let typing = 0;
let addressing = 0;

/** @param {Answer} answer */
function showControls(answer) {
  shown = answer;
  const { run, offered, text } = answer;
  scenario.value = live.state.has("yaml") ? "" : run.scenario;
  fill(byId("about"), run.about);
  if (!typing && document.activeElement !== editor && editor.value !== text) editor.value = text;
  showConsumers(offered, run.results.map((result) => result.consumer));
  for (const input of settings) {
    const values = new Set(run.results.flatMap((result) => result.settings ?? []).filter((s) => s.name === input.name).map((s) => s.value));
    input.placeholder = [...values].join(" or ");
  }
  // Browsers limit how often the address may change.
  clearTimeout(addressing);
  addressing = setTimeout(() => history.replaceState(null, "", `#${answer.link}`), pause);
}

/**
 * Shows a box for each consumer, and a chip for each setting that is overridden.
 * @param {string[]} offered
 * @param {string[]} chosen
 */
function showConsumers(offered, chosen) {
  const focused = document.activeElement?.closest("#consumers input")?.getAttribute("value");
  const boxes = [...new Set([...offered, ...chosen])].map((name) =>
    Object.assign(el("input", { type: "checkbox", value: name }), { checked: chosen.includes(name) }));
  fill(byId("consumers"), ...boxes.map((box) => el("label", "", box, box.value)),
    ...new URLSearchParams(shown?.link).getAll("set").map((pair) =>
      button({ class: "chip", title: "Remove this setting" }, () => set(pair.split("=")[0], ""), `${pair} ✕`)));
  boxes.find((box) => box.value === focused)?.focus();
}

/**
 * @param {string} field
 * @param {string[]} values
 */
function change(field, values) {
  live.state.delete(field);
  for (const value of values) live.state.append(field, value);
  live.refresh();
}

/**
 * Overrides a setting or, given no value, stops doing so.
 * @param {string} name
 * @param {string} value
 */
function set(name, value) {
  change("set", [...live.state.getAll("set").filter((pair) => !pair.startsWith(`${name}=`)), ...value ? [`${name}=${value}`] : []]);
  showOverrides();
}

function showOverrides() {
  for (const input of settings) {
    input.value = live.state.getAll("set").findLast((pair) => pair.startsWith(`${input.name}=`))?.slice(input.name.length + 1) ?? "";
  }
}

/**
 * @param {string} id of a part that can be hidden
 * @param {boolean} visible
 */
function reveal(id, visible) {
  byId(id).hidden = !visible;
  byId(`show-${id}`).ariaExpanded = String(visible);
}

function loadAddress() {
  clearTimeout(addressing);
  clearTimeout(typing);
  typing = 0;
  live.state = new URLSearchParams(location.hash.slice(1));
  editor.blur();
  editor.value = live.state.get("yaml") ?? "";
  if (live.state.has("yaml")) reveal("editor", true);
  showOverrides();
  live.refresh();
}

/**
 * Starts afresh with a built-in scenario. The browser's Back button returns to what was there.
 * @param {string} name
 */
function start(name) {
  if (shown) history.replaceState(null, "", `#${shown.link}`);
  history.pushState(null, "", name ? `#${new URLSearchParams({ scenario: name })}` : "#");
  loadAddress();
}

/** @param {string} yaml */
function consumersIn(yaml) {
  return /^consumers:.*(\n[ -].*)*/m.exec(yaml)?.[0];
}

async function copyLink() {
  history.replaceState(null, "", `#${shown?.link ?? ""}`);
  try {
    await navigator.clipboard.writeText(location.href);
    byId("copy").textContent = "Copied";
    setTimeout(() => fill(byId("copy"), "Copy the link"), 2000);
  } catch { // a page that is served to the room over plain HTTP has no clipboard
    prompt("Copy the link:", location.href);
  }
}

scenario.addEventListener("change", () => start(scenario.value));
editor.addEventListener("input", () => {
  live.state.set("yaml", editor.value);
  live.state.delete("at"); // the text has the times
  if (consumersIn(editor.value) !== consumersIn(shown?.text ?? "")) live.state.delete("consumer");
  clearTimeout(typing);
  typing = setTimeout(() => {
    typing = 0;
    live.refresh();
  }, pause);
});
byId("consumers").addEventListener("change", (event) => {
  const chosen = [...byId("consumers").getElementsByTagName("input")].filter((box) => box.checked).map((box) => box.value);
  if (chosen.length > 0) change("consumer", chosen);
  else /** @type {HTMLInputElement} */ (event.target).checked = true;
});
for (const input of settings) input.addEventListener("change", () => set(input.name, input.value.trim()));
for (const id of ["settings", "editor"]) byId(`show-${id}`).addEventListener("click", () => reveal(id, Boolean(byId(id).hidden)));
byId("add").addEventListener("click", () => live.addCrash());
byId("reset").addEventListener("click", () => start(scenario.value || (live.state.get("scenario") ?? "")));
byId("copy").addEventListener("click", copyLink);
byId("download").addEventListener("click", () => shown && download(`${shown.run.scenario}.yaml`, shown.file));
addEventListener("hashchange", loadAddress);

fill(byId("live"), live.element);
loadAddress();
