// A test of a branch against a base, in a repository that the coordinator's owner has listed.
import { fetchJson } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { errorBox, field, notice, select } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { jobStarter } from "../parts/job-starter.js";
import { signInPage } from "./sign-in.js";

/** @typedef {{ name: string, base: string, flags: Record<string, string> }} Repository */

/** @param {Visit} visit */
export async function branchTestPage(visit) {
  if (visit.session.role !== "admin")
    return signInPage(visit, t("Starting a job takes the admin's token."));
  /** @type {{ repositories: Repository[] }} */
  const { repositories } = await fetchJson("repositories");
  const heading = h("h1", {}, t("Test a branch"));
  if (repositories.length === 0)
    return [
      heading,
      notice("note", t("The coordinator lists no repository. Start it with --repositories FILE.")),
    ];

  const input = (placeholder = "", required = false) =>
    h("input", {
      placeholder,
      required,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
    });
  /** @type {Record<string, [string, HTMLInputElement | HTMLSelectElement]>} By the request's keys. */
  const controls = {
    repository: [
      t("Repository"),
      select(
        repositories.map(({ name }) => [name, name]),
        repositories[0].name,
        takeDefaults,
      ),
    ],
    ref: [t("Branch, tag or commit"), input("", true)],
    base: [t("Base"), input("", true)],
    bounds: [
      t("It should show"),
      select(
        [
          ["", t("Default")],
          ["gain", t("A gain")],
          ["non-regression", t("No regression")],
        ],
        "",
      ),
    ],
    tc: [t("Clock"), input("10+0.1")],
    nodes: [t("Nodes for each move"), input()],
    then: [t("If it passes, again at"), input("60+0.6")],
    name: [t("Name"), input()],
    note: [t("Note"), input()],
  };

  /** @param {string} name */
  function takeDefaults(name) {
    const { base, flags } = repositories.find((one) => one.name === name) ?? repositories[0];
    controls.base[1].value = base;
    for (const key of ["tc", "nodes", "then"]) controls[key][1].value = flags[key] ?? "";
  }
  takeDefaults(repositories[0].name);

  const errors = errorBox();
  const submit = h("button", { class: "primary" }, t("Start the test"));
  const body = () =>
    Object.fromEntries(Object.entries(controls).map(([key, [, control]]) => [key, control.value]));
  return [
    heading,
    h(
      "form",
      { class: "card", onsubmit: jobStarter("tests", body, submit, errors) },
      h(
        "div",
        { class: "options" },
        Object.values(controls).map(([label, control]) => field(label, control)),
      ),
      errors.element,
      h("div", { class: "row" }, submit),
    ),
  ];
}
