// Draws `leitai job report --format html`, from the report that the file holds.
import { renewPlots } from "./charts/plot.js";
import { appearanceControls } from "./lib/appearance.js";
import { h } from "./lib/dom.js";
import { jobHeading, jobReport } from "./report/report.js";

/** @type {ReportedJob} */
const job = JSON.parse(document.getElementById("content")?.textContent ?? "");

function draw() {
  const controls = appearanceControls(draw, renewPlots);
  const [heading, report] = [jobHeading(), jobReport(false)];
  document
    .querySelector("main")
    ?.replaceChildren(h("div", { class: "heading" }, heading.element, controls), report.element);
  renewPlots();
  heading.update(job);
  report.update(job.report);
}

draw();
