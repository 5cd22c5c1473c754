// Brings a lesson's figures to life. Each takes its state from its link.

import { RunPanel } from "../../../sim/report/html/assets/run.js";
import { LiveRun } from "./live.js";

for (const figure of document.querySelectorAll("figure")) {
  const [link] = figure.getElementsByTagName("a");
  const live = new LiveRun(new RunPanel(figure.classList.contains("in-full") ? undefined : []), (answer) => {
    link.hash = answer.link;
  });
  live.state = new URLSearchParams(link.hash.slice(1));
  figure.prepend(live.element);
  live.refresh();
}
