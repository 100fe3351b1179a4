// A stored job's flags, to be changed before it is run again.
import { catalog, fetchJson, fetchText } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { errorBox, field } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { jobOptions } from "../parts/job-options.js";
import { jobStarter } from "../parts/job-starter.js";
import { signInPage } from "./sign-in.js";

/** @param {Visit} visit */
export async function rerunPage(visit) {
  if (visit.session.role !== "admin")
    return signInPage(visit, t("Starting a job takes the admin's token."));
  const [id] = visit.groups;
  /** @type {[{ kinds: JobKind[] }, Catalog, string]} */
  const [{ kinds }, known, flags] = await Promise.all([
    fetchJson("kinds"),
    catalog(),
    fetchText(`jobs/${id}/flags`),
  ]);
  const text = h("textarea", { rows: 8, spellcheck: "false", autocapitalize: "off" });
  text.value = flags;
  const options = jobOptions(kinds, known, text, () => {});
  text.addEventListener("input", () => options.update());
  options.update();
  const errors = errorBox();
  const submit = h("button", { class: "primary" }, t("Start the job"));
  return [
    h("h1", {}, t("Run job {id} again", { id })),
    h(
      "form",
      {
        class: "card",
        onsubmit: jobStarter(`jobs/${id}/rerun`, () => ({ job: text.value }), submit, errors),
      },
      h(
        "p",
        { class: "muted" },
        t(
          "It plays the stored versions and book. With the same seed it has the same openings too.",
        ),
      ),
      field(t("Job file"), text),
      options.element,
      errors.element,
      h("div", { class: "row" }, submit),
    ),
  ];
}
