// What a built-in engine makes of the position on the board.
import { analyze, fetchJson, judge } from "../lib/api.js";
import { h, replace } from "../lib/dom.js";
import { count, scoreText, short, signed } from "../lib/format.js";
import { withQuery } from "../lib/links.js";
import { errorBox, field, figures, notice, select, table } from "../lib/widgets.js";
import { t, word } from "../lib/words.js";
import { writtenMoves } from "./move-list.js";

/** @typedef {{ path: string, engines: string[] }} Played A stored game, and its built-in engines. */

const MAX_CELLS = 5;

/** @param {string} difference Why a search is not quite the one that the engine made in its game. */
function differenceText(difference) {
  /** @type {Record<string, string>} */
  const texts = {
    timed: t("It played on a clock, so no search is quite the same again."),
    no_history: t("Its earlier searches take too long to repeat, so its tables start empty."),
    other_moves: t("It does not choose all the moves that it played in the game."),
    cut_off: t("The search was cut off after 5 seconds."),
    other_build: t("Another build of Leitai played the game."),
    smaller_hash: t("Its hash table is smaller here than in the job."),
  };
  return texts[difference];
}

/**
 * @param {number} seconds
 * @param {(value: string) => void} onChange
 */
export function thinkingTime(seconds, onChange) {
  const times = [0.1, 0.3, 1, 3, 5];
  return select(
    times.map((time) => [String(time), `${time} s`]),
    String(times.includes(seconds) ? seconds : 0.3),
    onChange,
  );
}

/** @param {Record<string, number>} terms */
function termsTable(terms) {
  const total = Object.values(terms).reduce((sum, value) => sum + value, 0);
  const rows = Object.entries(terms).map(([term, value]) => [word(term), signed(value, 0)]);
  return table(
    t("Evaluation by term"),
    [t("Evaluation by term"), `>${t("Value")}`],
    [...rows, [h("b", {}, t("Before any search")), h("b", {}, signed(total, 0))]],
  );
}

/** @param {Record<string, number>} weights */
function heaviestCells(weights) {
  const rows = Object.entries(weights)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_CELLS);
  return table(
    t("Heaviest cells"),
    [t("Heaviest cells"), `>${t("Weight")}`],
    rows.map(([point, weight]) => [point, count(weight)]),
  );
}

/**
 * @param {Analysis} analysis
 * @param {string[]} line Its principal variation, as it is to be shown.
 * @param {string} mover
 */
function findings({ score, mate, depth, nodes, scores, terms, differences = [] }, line, mover) {
  const forced = mate !== null && mate > 0;
  return [
    differences.length > 0 &&
      notice(
        "note",
        t("This differs from the job."),
        " ",
        differences.map(differenceText).join(" "),
      ),
    figures([
      [t("Chosen move"), line[0] ?? t("None")],
      [t("Score for {side}", { side: word(mover) }), scoreText(score, mate)],
      [t("Depth"), count(depth)],
      [t("Nodes"), short(nodes)],
    ]),
    (forced || line.length > 1) &&
      h(
        "p",
        { id: "variation" },
        h("b", {}, forced ? t("Forced win in {n} plies:", { n: mate }) : t("Principal variation:")),
        " ",
        line.join(" "),
      ),
    scores && Object.keys(scores).length > 0 && heaviestCells(scores),
    terms && termsTable(terms),
  ];
}

export class Insight {
  #output = h("div", { class: "stack" });
  #errors = errorBox();
  #controls = h("div", { class: "row" });
  element = h(
    "details",
    { class: "card insight" },
    h("summary", {}, h("h2", {}, t("What the engine sees"))),
    h("div", { class: "stack" }, this.#controls, this.#errors.element, this.#output),
  );
  #played;
  #engine;
  #kills = select(
    [
      ["off", t("Off")],
      ["fours", t("By fours")],
      ["threes", t("By fours and threes")],
    ],
    "fours",
    () => this.#ask(),
  );
  #time = thinkingTime(0.3, () => this.#ask());
  /** Whether the game's engines can look for forced wins. */
  #solves;
  #onAnalysis;
  /** @type {{ line: Line, mover: string } | null} */
  #position = null;
  // One question is out at a time, and only the newest one's answer is shown.
  #questions = 0;
  #queue = Promise.resolve();

  /**
   * @param {Catalog} catalog
   * @param {string} game
   * @param {Played | undefined} played Its engines are offered first.
   * @param {(analysis: Analysis | null) => void} onAnalysis
   */
  constructor(catalog, game, played, onAnalysis) {
    this.#onAnalysis = onAnalysis;
    this.#played = played;
    const plain = catalog.engines.filter(
      (engine) => engine.game === game && engine.name !== "random",
    );
    this.#solves = plain.some(({ settings }) => settings.some(({ name }) => name === "kills"));
    const players = played?.engines ?? [];
    /** @type {[string, string][]} */
    const choices = [...players, ...plain.map(({ name }) => name)].map((name, i) => [
      name,
      i < players.length ? t("{engine}, as in this job", { engine: name }) : name,
    ]);
    const terms = h(
      "div",
      { class: "row" },
      this.#solves && field(t("Forced wins"), this.#kills),
      field(t("Time"), this.#time),
    );
    this.#engine = select(choices, "", () => {
      terms.hidden = this.#asInJob;
      this.#ask();
    });
    if (!this.#solves && players.length === 0) this.#engine.value = "neural";
    terms.hidden = this.#asInJob;
    replace(this.#controls, field(t("Engine"), this.#engine), terms);
    this.element.addEventListener("toggle", () => this.#ask());
  }

  /**
   * @param {Line} line
   * @param {Verdict} verdict Its last position's.
   */
  follow(line, verdict) {
    this.#position = verdict.result === "*" ? { line, mover: verdict.turn } : null;
    this.#ask();
  }

  get #asInJob() {
    return this.#engine.selectedIndex < (this.#played?.engines.length ?? 0);
  }

  /**
   * @param {Line} line
   * @returns {Promise<Analysis>}
   */
  #analyze(line) {
    const engine = this.#engine.value;
    if (this.#asInJob)
      return fetchJson(
        withQuery(`${this.#played?.path}/analysis`, { engine, ply: line.moves.length }),
      );
    /** @type {Settings} */
    const settings = this.#solves ? { kills: this.#kills.value } : {};
    return analyze(line, { engine, settings, movetime: Number(this.#time.value) });
  }

  #ask() {
    const question = ++this.#questions;
    const position = this.#position;
    this.#onAnalysis(null);
    if (!this.element.open) return;
    this.#output.setAttribute("aria-busy", String(position !== null));
    if (!position) return replace(this.#output, h("p", { class: "muted" }, t("The game is over.")));
    const { line, mover } = position;
    const wanted = () => question === this.#questions && this.element.isConnected;
    this.#queue = this.#queue.then(() =>
      this.#errors.attempt(async () => {
        if (!wanted()) return;
        const analysis = await this.#analyze(line);
        const foreseen = await judge({ ...line, moves: [...line.moves, ...analysis.pv] });
        if (!wanted()) return;
        replace(
          this.#output,
          findings(analysis, writtenMoves(foreseen).slice(line.moves.length), mover),
        );
        this.#output.setAttribute("aria-busy", "false");
        this.#onAnalysis(analysis);
      }),
    );
  }
}
