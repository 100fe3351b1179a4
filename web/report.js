// Draws `leitai job report --format html`, from the job that the file holds.
import { renewPlots } from "./charts/plot.js";
import { appearanceControls } from "./lib/appearance.js";
import { group, h } from "./lib/dom.js";
import { card } from "./lib/widgets.js";
import { t } from "./lib/words.js";
import { jobHeading, jobReport } from "./reports/report.js";

/** @type {{ job: Job, command: string }} */
const { job, command } = JSON.parse(document.getElementById("content")?.textContent ?? "");

function draw() {
  const controls = appearanceControls(draw, renewPlots);
  const page = group(
    h("div", { class: "stack" }),
    group(h("div", { class: "heading" }), jobHeading()),
    jobReport((text) => text),
  );
  page.element.firstElementChild?.append(controls);
  page.element.append(card(t("To reproduce it"), h("pre", {}, command)));
  document.querySelector("main")?.replaceChildren(page.element);
  renewPlots();
  page.update(job);
}

draw();
