// Draws a job's report, for the dashboard and the one-file report alike. It knows no kind of job.
import { group, h, live } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { badge, card, notice, table } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { reportChart } from "./chart.js";
import { piecesOf, textOf } from "./wording.js";

/** @param {JobReport} report How far its job is, with a bar if it has a known end. */
export function progressOf({ extent: { text, done, left } }) {
  return [
    left > 0 && h("progress", { max: done + left, value: done, "aria-hidden": "true" }),
    textOf(text),
  ];
}

/**
 * @template {ReportedJob} J
 * @param {J} job
 * @param {boolean} isStale Its coordinator no longer answers, so nobody knows whether it runs.
 * @returns {J}
 */
export function asKnown(job, isStale) {
  return isStale && job.report.outcome === "running"
    ? { ...job, report: { ...job.report, outcome: "unknown" } }
    : job;
}

/** @returns {Live<ReportedJob>} */
export function jobHeading() {
  return live(({ id, created, report }) => [
    h("h1", {}, h("span", { class: "muted" }, t("Job {id}", { id })), " ", textOf(report.title)),
    h(
      "p",
      { class: "row", id: "progress" },
      badge(report.outcome),
      progressOf(report),
      h("span", { class: "muted" }, moment(created)),
    ),
  ]);
}

/**
 * @param {JobReport} report
 * @param {boolean} linked
 */
function head({ answer, facts, error_detail, warnings }, linked) {
  const shown = (/** @type {Wording} */ wording) => piecesOf(wording, linked);
  return [
    h(
      "section",
      { class: "card", id: "head" },
      h("p", { class: "answer" }, shown(answer)),
      error_detail && h("pre", {}, error_detail),
      facts.length > 0 &&
        h(
          "dl",
          { class: "facts" },
          facts.flatMap(({ label, value }) => [
            h("dt", {}, shown(label)),
            h("dd", {}, shown(value)),
          ]),
        ),
    ),
    ...warnings.map((warning) => notice("warning", shown(warning))),
  ];
}

/**
 * @param {ReportSection} first
 * @param {boolean} linked
 * @returns {Live<ReportSection>} For sections with the same title and charts.
 */
function section(first, linked) {
  const title = textOf(first.title);
  const shown = (/** @type {Wording} */ wording) => piecesOf(wording, linked);
  /** @type {Live<ReportSection>} */
  const blocks = live((now) =>
    now.blocks.map((block) => {
      if ("text" in block) return h("p", { class: "muted" }, shown(block.text));
      if ("verbatim" in block) return h("pre", {}, block.verbatim);
      const { headings, numeric, rows } = block.table;
      return table(
        title,
        headings.map((heading, i) => (numeric[i] ? ">" : "") + textOf(heading)),
        rows.map((row) => row.map(shown)),
      );
    }),
  );
  const charts = first.charts.map((chart) => reportChart(chart, linked));
  const elements = charts.map(({ element }) => element);
  return {
    element: card(
      title,
      blocks.element,
      elements.length > 1 ? h("div", { class: "columns" }, elements) : elements,
    ),
    update(now) {
      blocks.update(now);
      charts.forEach((chart, i) => chart.update(now.charts[i]));
    },
  };
}

/**
 * A section is kept while it stays, so that its charts and its scrolling do.
 * @param {boolean} linked
 * @returns {Live<JobReport>}
 */
function sections(linked) {
  const element = h("div", { class: "stack" });
  /** @type {Map<string, Live<ReportSection>>} */
  let kept = new Map();
  /** @param {JobReport} report */
  function update(report) {
    const before = kept;
    kept = new Map();
    for (const now of report.sections) {
      let key = JSON.stringify([now.title, now.charts.map((chart) => chart.title)]);
      while (kept.has(key)) key += "+";
      const part = before.get(key) ?? section(now, linked);
      kept.set(key, part);
      part.update(now);
    }
    if ([...kept.keys()].join() !== [...before.keys()].join())
      element.replaceChildren(...[...kept.values()].map((part) => part.element));
  }
  return { element, update };
}

/**
 * @param {boolean} linked Whether the dashboard's pages can be reached.
 * @returns {Live<JobReport>}
 */
export function jobReport(linked) {
  return group(
    h("div", { class: "stack" }),
    live((/** @type {JobReport} */ report) => head(report, linked)),
    sections(linked),
    live((/** @type {JobReport} */ { notes }) =>
      notes.map((note) => notice("note", piecesOf(note, linked))),
    ),
  );
}
