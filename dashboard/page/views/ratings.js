// The rating lists over all stored jobs.
import { h } from "../lib/dom.js";
import { follow } from "../lib/follow.js";
import { withQuery } from "../lib/links.js";
import { field } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { jobReport } from "../report/report.js";

/** They go over every job, so they are asked for less often than one job is. */
const REFRESH_SECONDS = 15;

/** @param {Visit} visit */
export async function ratingsPage(visit) {
  const asked = { anchor: visit.query.get("anchor"), jobs: visit.query.get("jobs") };
  const report = jobReport(true);
  const status = await follow(
    visit,
    withQuery("ratings", { ...asked, report: 1 }),
    (/** @type {{ report: JobReport }} */ ratings) => {
      report.update(ratings.report);
      return REFRESH_SECONDS;
    },
  );
  const anchor = h("input", {
    id: "anchor",
    value: asked.anchor ?? "",
    placeholder: t("Name, version or commit"),
  });
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    location.hash = withQuery("#/ratings", { ...asked, anchor: anchor.value.trim() });
  }
  return [
    h(
      "div",
      { class: "heading" },
      h("h1", {}, t("Ratings")),
      h("form", { onsubmit }, field(t("Rated 0"), anchor)),
    ),
    status.element,
    report.element,
  ];
}
