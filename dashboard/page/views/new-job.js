// A form that writes a job file, which may be edited before it is sent.
import { DEFAULT_GAME } from "../boards/styles.js";
import { catalog, fetchJson, fetchText } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { recall, remember } from "../lib/preferences.js";
import { card, errorBox, field, fileButton, select } from "../lib/widgets.js";
import { t, word } from "../lib/words.js";
import { jobOptions } from "../parts/job-options.js";
import { jobStarter } from "../parts/job-starter.js";
import { signInPage } from "./sign-in.js";

/**
 * @param {JobKind[]} kinds
 * @param {(example: string) => void} onChoice
 */
function exampleChooser(kinds, onChoice) {
  const listOf = (/** @type {string[]} */ names, /** @type {string} */ chosen) =>
    select(
      names.map((name) => [name, word(name)]),
      chosen,
      () => onChoice(example()),
    );
  const kind = listOf(
    kinds.map(({ name }) => name),
    kinds[0].name,
  );
  const game = listOf(Object.keys(kinds[0].samples), DEFAULT_GAME);
  /** @returns {string} */
  function example() {
    const { name, samples } = kinds[kind.selectedIndex];
    return `kind = "${name}"\ngame = "${game.value}"\n${samples[game.value]}`;
  }
  const controls = h("div", { class: "row" }, field(t("Kind"), kind), field(t("Game"), game));
  return { element: card(t("Start from an example"), controls), example };
}

/** @param {Visit} visit */
export async function newJobPage(visit) {
  if (visit.session.role !== "admin")
    return signInPage(visit, t("Starting a job takes the admin's token."));
  /** @type {[{ kinds: JobKind[] }, Catalog]} */
  const [{ kinds }, known] = await Promise.all([fetchJson("kinds"), catalog()]);

  const text = h("textarea", { rows: 12, spellcheck: "false", autocapitalize: "off" });
  const options = jobOptions(kinds, known, text, () => remember("draft.job", text.value));
  const examples = exampleChooser(
    kinds.filter(({ samples }) => DEFAULT_GAME in samples),
    (example) => {
      if (recall("draft.job") && !confirm(t("Replace your job file with an example?"))) return;
      remember("draft.job", null);
      text.value = example;
      options.update();
    },
  );
  text.value = recall("draft.job") ?? examples.example();
  text.addEventListener("input", () => options.update());
  options.update();

  const book = h("textarea", {
    rows: 3,
    spellcheck: "false",
    placeholder: t("Without one, openings are made from the seed."),
  });
  book.value = recall("draft.book") ?? "";
  const errors = errorBox();
  const submit = h("button", { class: "primary" }, t("Start the job"));

  /**
   * Keeps what is written in the area until a job starts, and gives a button that fills it.
   * @param {string} label
   * @param {HTMLTextAreaElement} area
   * @param {string} key
   */
  function draft(label, area, key) {
    area.addEventListener("input", () => remember(key, area.value));
    return fileButton(label, (file) =>
      errors.attempt(async () => {
        area.value = await fetchText("text", file);
        area.dispatchEvent(new Event("input"));
      }),
    );
  }

  const onsubmit = jobStarter(
    "jobs",
    () => ({ job: text.value, book: book.value }),
    submit,
    errors,
    () => {
      for (const key of ["draft.job", "draft.book"]) remember(key, null);
    },
  );

  return [
    h("h1", {}, t("New job")),
    examples.element,
    h(
      "form",
      { class: "card", onsubmit },
      field(t("Job file"), text),
      options.element,
      field(t("Opening book"), book),
      h(
        "p",
        { class: "muted" },
        t(
          "Jobs from this page use the built-in engines. To send your own programs, use: leitai run JOB.toml --coordinator HOST:PORT",
        ),
      ),
      errors.element,
      h(
        "div",
        { class: "row" },
        submit,
        draft(t("Open a job file"), text, "draft.job"),
        draft(t("Open a book"), book, "draft.book"),
      ),
    ),
  ];
}
