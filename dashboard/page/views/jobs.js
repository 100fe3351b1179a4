import { fetchJson } from "../lib/api.js";
import { h, live } from "../lib/dom.js";
import { follow } from "../lib/follow.js";
import { gameTitle, moment } from "../lib/format.js";
import { withQuery } from "../lib/links.js";
import { badge, field, select, table } from "../lib/widgets.js";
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
    job.note,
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

const KINDS = [
  "tournament",
  "sprt",
  "speed",
  "history",
  "bisect",
  "best",
  "suite",
  "review",
  "sweep",
  "selfplay",
  "evolve",
  "tune",
  "fit",
  "generate",
];
const STATES = [
  "running",
  "paused",
  "interrupted",
  "cancelled",
  "broken",
  "finished",
  "passed",
  "failed",
  "inconclusive",
];

/** @param {Record<string, string>} filter */
function filterForm(filter) {
  const change = (/** @type {Record<string, string>} */ values) =>
    (location.hash = withQuery("#/", { ...filter, grep: text.value.trim(), ...values }));
  /**
   * @param {string} key
   * @param {[string, string][]} options
   */
  function choice(key, options) {
    const list = select(options, filter[key], (value) => change({ [key]: value }));
    list.id = `filter-${key}`;
    return list;
  }
  /** @type {(words: string[]) => [string, string][]} */
  const anyOf = (words) => ["", ...words].map((value) => [value, value ? word(value) : t("All")]);
  const text = h("input", {
    id: "filter-grep",
    type: "search",
    value: filter.grep,
    placeholder: t("Name, note, engine or commit"),
  });
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    change({});
  }
  return h(
    "form",
    { class: "row filters", role: "search", onsubmit },
    field(t("Search"), text),
    field(t("Kind"), choice("kind", anyOf(KINDS))),
    field(t("State"), choice("state", anyOf(STATES))),
    field(
      t("Jobs of workflows"),
      choice("all", [
        ["", t("Hidden")],
        ["1", t("Shown")],
      ]),
    ),
  );
}

/** @param {Visit} visit */
export async function jobsPage(visit) {
  const before = visit.query.get("before");
  const filter = Object.fromEntries(
    ["grep", "kind", "state", "all"].map((key) => [key, visit.query.get(key) ?? ""]),
  );
  const { all, ...asked } = filter;
  const isFiltered = Object.values(asked).some(Boolean);
  /** @type {{ repositories: unknown[] }} */
  const { repositories } = await fetchJson("repositories");
  /** @type {Live<JobList>} */
  const list = live(({ jobs, more }) =>
    jobs.length === 0 && isFiltered
      ? h("p", { class: "empty" }, t("No job matches."))
      : jobs.length === 0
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
              before && h("a", { href: withQuery("#/", filter) }, t("Newest")),
              more &&
                h(
                  "a",
                  { href: withQuery("#/", { ...filter, before: jobs.at(-1)?.id }) },
                  t("Older"),
                ),
            ),
          ],
  );
  const status = await follow(
    visit,
    withQuery("jobs", { ...asked, top_level: all ? null : 1, before, report: 1 }),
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
      h(
        "div",
        { class: "row" },
        repositories.length > 0 && h("a", { class: "button", href: "#/test" }, t("Test a branch")),
        visit.session.standing && h("a", { class: "button primary", href: "#/new" }, t("New job")),
      ),
    ),
    status.element,
    h("section", { class: "card" }, filterForm(filter), list.element),
  ];
}
