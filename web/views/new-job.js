// A form that writes a job file, which may be edited before it is sent.
import { catalog, fetchJson, fetchText } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { recall, remember } from "../lib/preferences.js";
import { card, errorBox, field, fileButton, select } from "../lib/widgets.js";
import { t, word } from "../lib/words.js";
import { rulesChooser } from "../parts/game-chooser.js";
import { signInPage } from "./sign-in.js";

/** @type {Record<string, Record<string, { engines: string[], keys: string }>>} */
const EXAMPLES = {
  xiangqi: {
    tournament: { engines: ["classic,depth={2,3},threats={off,on}"], keys: "games = 100" },
    sprt: {
      engines: ["modern", "modern,reductions=off"],
      keys: "nodes = 5000\nelo0 = 0\nelo1 = 10",
    },
    speed: { engines: ["classic", "classic,threats=on"], keys: 'depths = "1-5"' },
    selfplay: { engines: ["modern"], keys: "nodes = 2000\ngames = 200" },
    tune: {
      engines: ["classic"],
      keys: 'depth = 2\ngames = 2000\nparam = ["horse_value=100..600"]',
    },
  },
  gomoku: {
    tournament: { engines: ["patterns", "runs", "runs,kills=fours"], keys: "games = 1000" },
    sprt: { engines: ["runs,kills=fours", "runs"], keys: "elo0 = 0\nelo1 = 10" },
    speed: { engines: ["modern", "modern,pvs=off"], keys: 'depths = "1-8"' },
    selfplay: { engines: ["modern"], keys: "nodes = 2000\ngames = 200" },
    tune: { engines: ["classic"], keys: 'depth = 2\ngames = 2000\nparam = ["tempo=50..400"]' },
  },
};

/**
 * @param {string} kind
 * @param {{ game: string, rules: Settings }} choice
 */
function exampleOf(kind, { game, rules }) {
  const { engines, keys } = EXAMPLES[game][kind];
  const pairs = Object.entries({ kind, game, ...rules }).map(
    ([key, value]) => `${key} = ${Number(value) || JSON.stringify(value)}`,
  );
  return [
    ...pairs,
    keys,
    "engines = [",
    ...engines.map((engine) => `  "${engine}",`),
    "]",
    "",
  ].join("\n");
}

/** @param {Visit} visit */
export async function newJobPage(visit) {
  if (visit.session.role !== "admin")
    return signInPage(visit, t("Starting a job takes the admin's token."));
  const text = h("textarea", { rows: 14, spellcheck: "false", autocapitalize: "off" });
  function fill() {
    if (recall("draft.job") && !confirm(t("Replace your job file with an example?"))) return;
    remember("draft.job", null);
    text.value = exampleOf(kind.value, rules.chosen());
  }
  /** @type {HTMLSelectElement} */
  const kind = select(
    Object.keys(EXAMPLES.xiangqi).map((name) => [name, word(name)]),
    "tournament",
    fill,
  );
  /** @type {ReturnType<typeof rulesChooser>} */
  const rules = rulesChooser(await catalog(), { game: "xiangqi", rules: {} }, fill);
  text.value = recall("draft.job") ?? exampleOf(kind.value, rules.chosen());

  const book = h("textarea", {
    rows: 3,
    spellcheck: "false",
    placeholder: t("Without one, openings are made from the seed."),
  });
  const errors = errorBox();
  const submit = h("button", { class: "primary" }, t("Start the job"));
  book.value = recall("draft.book") ?? "";
  /**
   * Keeps what is written in the area until a job starts, and gives a button that fills it.
   * @param {string} label
   * @param {HTMLTextAreaElement} area
   * @param {string} key
   */
  function draft(label, area, key) {
    area.addEventListener("input", () => remember(key, area.value));
    return fileButton(label, (file) =>
      errors.attempt(async () => remember(key, (area.value = await fetchText("text", file)))),
    );
  }
  // If the reply is lost, a second press finds the first one's job.
  const request_id = `dashboard-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    await errors.attempt(async () => {
      /** @type {Job} */
      const job = await fetchJson("jobs", { job: text.value, book: book.value, request_id });
      for (const key of ["draft.job", "draft.book"]) remember(key, null);
      location.hash = `#/jobs/${job.id}`;
    });
    submit.disabled = false;
  }
  return [
    h("h1", {}, t("New job")),
    card(
      t("Start from an example"),
      h("div", { class: "row" }, field(t("Kind"), kind), rules.element),
    ),
    h(
      "form",
      { class: "card", onsubmit },
      field(t("Job file"), text),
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
