// What a built-in engine makes of the position on the board.
import { analyze, judge } from "../lib/api.js";
import { h, replace } from "../lib/dom.js";
import { count, scoreText, short, signed } from "../lib/format.js";
import { errorBox, field, figures, select, table } from "../lib/widgets.js";
import { t, word } from "../lib/words.js";
import { writtenMoves } from "./move-list.js";

const MOST_CELLS = 5;
// The megabytes that the server allows.
const MOST_HASH = 64;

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
    .slice(0, MOST_CELLS);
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
function findings({ score, mate, depth, nodes, scores, terms }, line, mover) {
  const forced = mate !== null && mate > 0;
  return [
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
  #engines;
  #engine;
  #kills = select([], "");
  #time = thinkingTime(0.3, () => this.#ask());
  #onAnalysis;
  /** @type {{ line: Line, mover: string } | null} */
  #position = null;
  // One question is out at a time, and only the newest one's answer is shown.
  #questions = 0;
  #queue = Promise.resolve();

  /**
   * @param {Catalog} catalog
   * @param {string} game
   * @param {JobEngine[]} players Those of them that are built in are offered first.
   * @param {(analysis: Analysis | null) => void} onAnalysis
   */
  constructor(catalog, game, players, onAnalysis) {
    this.#onAnalysis = onAnalysis;
    const plain = catalog.engines.filter(
      (engine) => engine.game === game && engine.name !== "random",
    );
    const solves = plain.some(({ settings }) => settings.some(({ name }) => name === "kills"));
    /** @type {Settings} */
    const usual = solves ? { kills: "fours" } : {};
    this.#engines = [
      ...players.flatMap(({ name, builtin, settings, depth, nodes }) =>
        builtin && builtin !== "random"
          ? [
              {
                label: t("{engine}, as in this job", { engine: name }),
                name: builtin,
                settings,
                depth,
                nodes,
              },
            ]
          : [],
      ),
      ...plain.map(({ name }) => ({
        label: name,
        name,
        settings: usual,
        depth: null,
        nodes: null,
      })),
    ];
    const first =
      solves || this.#engines.length > plain.length
        ? 0
        : this.#engines.findIndex(({ name }) => name === "modern");
    const showKills = () =>
      (this.#kills.value = String(
        this.#engines[Number(this.#engine.value)].settings.kills ?? "off",
      ));
    this.#engine = select(
      this.#engines.map(({ label }, i) => [String(i), label]),
      String(first),
      () => {
        showKills();
        this.#ask();
      },
    );
    if (solves)
      this.#kills = select(
        [
          ["off", t("Off")],
          ["fours", t("By fours")],
          ["threes", t("By fours and threes")],
        ],
        "",
        () => this.#ask(),
      );
    showKills();
    replace(
      this.#controls,
      field(t("Engine"), this.#engine),
      solves && field(t("Forced wins"), this.#kills),
      field(t("Time"), this.#time),
    );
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
        const { name, depth, nodes, ...engine } = this.#engines[Number(this.#engine.value)];
        const settings = { ...engine.settings };
        if (Number(settings.hash) > MOST_HASH) settings.hash = MOST_HASH;
        if (this.#kills.value) settings.kills = this.#kills.value;
        const analysis = await analyze(line, {
          engine: name,
          settings,
          depth,
          nodes,
          movetime: Number(this.#time.value),
        });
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
