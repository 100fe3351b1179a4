import { fetchJson } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { follow } from "../lib/follow.js";
import { withQuery } from "../lib/links.js";
import { button, errorBox } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { jobHeading, jobReport } from "../reports/report.js";

/**
 * @param {Job} job
 * @param {"report" | "games"} current
 */
export function jobTabs({ id, kind }, current) {
  const mark = (/** @type {string} */ tab) => (tab === current ? "page" : null);
  return (
    kind !== "speed" &&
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
  const actions = [
    { control: button(t("Pause"), () => change("pause")), states: ["running"] },
    {
      control: button(t("Resume"), () => change("resume")),
      states: standing ? ["paused", "interrupted", "failed", "cancelled"] : [],
    },
    {
      control: button(t("Cancel"), () => change("cancel")),
      states: ["running", "paused", "interrupted"],
    },
  ];
  const heading = jobHeading();
  const report = jobReport((text, filter) =>
    h("a", { href: withQuery(`#/jobs/${id}/games`, filter) }, text),
  );
  /** @type {Job | undefined} */
  let latest;
  const status = await follow(visit, `jobs/${id}`, (/** @type {Job} */ job) => {
    for (const { control, states } of actions)
      control.hidden = role !== "admin" || !states.includes(job.state);
    if (JSON.stringify(job) !== JSON.stringify(latest))
      [heading, report].forEach((part) => part.update(job));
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
        actions.map(({ control }) => control),
      ),
    ),
    errors.element,
    status.element,
    latest && jobTabs(latest, "report"),
    report.element,
  ];
}
