import { h, live } from "../lib/dom.js";
import { follow } from "../lib/follow.js";
import { gameTitle, moment } from "../lib/format.js";
import { withQuery } from "../lib/links.js";
import { badge, table } from "../lib/widgets.js";
import { t, word } from "../lib/words.js";
import { asKnown, progressOf } from "../report/report.js";
import { piecesOf, textOf } from "../report/wording.js";

/** @typedef {{ jobs: Job[], more: boolean }} JobList */

/** @param {Job} job */
function rowOf(job) {
  const { title, outcome, answer, warnings } = job.report;
  const engines = job.engines.map((engine) => engine.name).join("  ");
  const facts = [
    word(job.kind),
    gameTitle(job),
    job.parent && t("part of job {id}", { id: job.parent }),
    warnings.length > 0 && t("with warnings"),
  ];
  return [
    job.id,
    [
      h("a", { href: `#/jobs/${job.id}`, class: "name title", title: engines }, textOf(title)),
      h("small", { class: "below" }, facts.filter(Boolean).join(" · ")),
    ],
    [
      h(
        "span",
        { class: "progress" },
        badge(outcome),
        h("small", { class: "progress" }, progressOf(job.report)),
      ),
      h("span", { class: "below result" }, piecesOf(answer, false)),
    ],
    moment(job.created),
  ];
}

/** @param {Visit} visit */
export async function jobsPage(visit) {
  const before = visit.query.get("before");
  /** @type {Live<JobList>} */
  const list = live(({ jobs, more }) =>
    jobs.length === 0
      ? h(
          "div",
          { class: "empty" },
          h("p", {}, t("There are no jobs yet. This starts one:")),
          h("pre", {}, "leitai match patterns runs --games 1000"),
        )
      : [
          table(t("Jobs"), [">#", t("Job"), t("Result"), t("Created")], jobs.map(rowOf)),
          h(
            "nav",
            { class: "pager", "aria-label": t("Pages") },
            before && h("a", { href: "#/" }, t("Newest")),
            more && h("a", { href: withQuery("#/", { before: jobs.at(-1)?.id }) }, t("Older")),
          ),
        ],
  );
  const status = await follow(
    visit,
    withQuery("jobs", { before, report: 1 }),
    (/** @type {JobList} */ value, isStale) => {
      list.update({ ...value, jobs: value.jobs.map((job) => asKnown(job, isStale)) });
      return value.jobs.some((job) => job.state === "running") ? 1 : 3;
    },
  );
  return [
    h(
      "div",
      { class: "heading" },
      h("h1", {}, t("Jobs")),
      visit.session.standing && h("a", { class: "button primary", href: "#/new" }, t("New job")),
    ),
    status.element,
    h("section", { class: "card" }, list.element),
  ];
}
