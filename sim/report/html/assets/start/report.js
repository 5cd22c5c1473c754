// The entry point of a saved page.

import { showComparison } from "../compare.js";
import { fill } from "../dom.js";
import { showExploration } from "../explore.js";
import { runHeading, RunPanel } from "../run.js";

/** @type {PageData} */
const pageData = JSON.parse(document.getElementById("data")?.textContent ?? "{}");
const pageMain = document.getElementsByTagName("main")[0];

if (pageData.run) fill(pageMain, runHeading(pageData.run), new RunPanel().show(pageData.run).element);
else if (pageData.exploration) showExploration(pageMain, pageData.exploration);
else showComparison(pageMain, pageData.compare ?? []);
