import { fetchJson, fetchText } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { download } from "../lib/download.js";
import { follow } from "../lib/follow.js";
import { button, errorBox } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { asKnown, jobHeading, jobReport } from "../report/report.js";

/**
 * @param {ReportedJob} job
 * @param {"report" | "games"} current
 */
export function jobTabs({ id, report }, current) {
  const mark = (/** @type {string} */ tab) => (tab === current ? "page" : null);
  return (
    report.lists_games &&
    h(
      "nav",
      { class: "tabs", "aria-label": t("Job") },
      h("a", { href: `#/jobs/${id}`, "aria-current": mark("report") }, t("Report")),
      h("a", { href: `#/jobs/${id}/games`, "aria-current": mark("games") }, t("Games")),
    )
  );
}

/** @param {Visit} visit */
export async function jobPage(visit) {
  const [id] = visit.groups;
  const { role, standing } = visit.session;
  const errors = errorBox();

  /** @param {string} verb */
  function change(verb) {
    if (verb === "cancel" && !confirm(t("Cancel job {id}? Its games are kept.", { id }))) return;
    errors.attempt(async () => {
      await fetchJson(`jobs/${id}/${verb}`, {});
      await status.refresh();
    });
  }
  async function saveBook() {
    download(`job-${id}-book.txt`, new Blob([await fetchText(`jobs/${id}/book`)]));
  }

  const isAdmin = role === "admin";
  /** @type {[HTMLElement, (job: Job) => boolean][]} Each control, and when it is offered. */
  const actions = [
    [button(t("Save book"), () => errors.attempt(saveBook)), (job) => job.report.has_book],
    [
      h("a", { class: "button", href: `#/jobs/${id}/again` }, t("Run again")),
      (job) => isAdmin && standing && job.report.may_rerun,
    ],
    [button(t("Pause"), () => change("pause")), (job) => isAdmin && job.state === "running"],
    [
      button(t("Resume"), () => change("resume")),
      (job) => isAdmin && standing && job.report.may_resume,
    ],
    [
      button(t("Cancel"), () => change("cancel")),
      (job) => isAdmin && ["running", "paused", "interrupted"].includes(job.state),
    ],
  ];
  const [heading, report] = [jobHeading(), jobReport(true)];
  /** @type {Job | undefined} */
  let latest;
  const status = await follow(visit, `jobs/${id}?report=1`, (/** @type {Job} */ job, isStale) => {
    for (const [control, isOffered] of actions) control.hidden = !isOffered(job);
    heading.update(asKnown(job, isStale));
    if (JSON.stringify(job) !== JSON.stringify(latest)) report.update(job.report);
    latest = job;
    return job.state === "running" ? 1 : 3;
  });
  return [
    h(
      "div",
      { class: "heading" },
      heading.element,
      h(
        "div",
        { class: "row" },
        actions.map(([control]) => control),
      ),
    ),
    errors.element,
    status.element,
    latest && jobTabs(latest, "report"),
    report.element,
  ];
}
