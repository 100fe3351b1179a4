// A game on a board, with its moves and the ways to step through them.
import { sidesOf } from "../boards/styles.js";
import { Board } from "../boards/board.js";
import { lineUpTo } from "../lib/api.js";
import { h, replace } from "../lib/dom.js";
import { resultText } from "../lib/format.js";
import { button } from "../lib/widgets.js";
import { t, word } from "../lib/words.js";
import { Insight } from "./insight.js";
import { MoveList } from "./move-list.js";

/** @import { Scene } from "../boards/drawing.js" */
/** @import { Played } from "./insight.js" */
/** @import { MoveColumns } from "./move-list.js" */

/**
 * @param {string} game
 * @param {string} result
 * @param {string | null} reason
 */
export function outcomeText(game, result, reason) {
  const winner = sidesOf(game)[["1-0", "0-1"].indexOf(result)];
  const verdict = winner ? t("{side} wins", { side: word(winner) }) : t("Draw");
  return `${resultText(result)} · ${verdict} · ${word(reason ?? "")}`;
}

export class Viewer {
  /** @type {Scene} */
  scene;
  #counter = h("span", { class: "counter" });
  #seats = [h("div", { class: "seat" }), h("div", { class: "seat" })];
  #names = ["", ""];
  #onStep;
  #finished;

  /**
   * @param {JudgedLine} line
   * @param {object} options
   * @param {Catalog} options.catalog
   * @param {AbortSignal} options.signal
   * @param {Played} [options.played]
   * @param {MoveColumns} [options.columns]
   * @param {boolean} [options.finished] No move follows its last, whatever the position.
   * @param {(point: string) => void} [options.onPoint]
   * @param {(ply: number) => void} options.onStep
   */
  constructor(line, { catalog, signal, played, columns, finished, onPoint, onStep }) {
    this.scene = { line, ply: 0, flipped: false, analysis: null, selected: null };
    this.#onStep = onStep;
    this.#finished = finished;
    this.board = new Board(onPoint);
    this.moves = new MoveList((ply) => this.goTo(ply), columns);
    this.insight = new Insight(catalog, line.game, played, (analysis) => this.change({ analysis }));
    /** @type {[string, string, string, () => void][]} */
    const actions = [
      ["Home", "|‹", t("First position"), () => this.goTo(0)],
      ["ArrowLeft", "‹", t("Previous move"), () => this.goTo(this.scene.ply - 1)],
      ["ArrowRight", "›", t("Next move"), () => this.goTo(this.scene.ply + 1)],
      ["End", "›|", t("Last position"), () => this.goTo(Infinity)],
      ["f", "⇅", t("Turn the board"), () => this.change({ flipped: !this.scene.flipped })],
    ];
    const buttons = actions.map(([key, sign, label, act]) =>
      button(sign, act, {
        "aria-label": label,
        title: `${label} (${key.replace("Arrow", "")})`,
        "aria-keyshortcuts": key,
      }),
    );
    document.addEventListener(
      "keydown",
      (event) => {
        const typing =
          event.target instanceof Element && event.target.matches("input, select, textarea");
        const action = actions.find(([key]) => key === event.key);
        if (
          !action ||
          typing ||
          event.defaultPrevented ||
          event.altKey ||
          event.ctrlKey ||
          event.metaKey
        )
          return;
        event.preventDefault();
        action[3]();
      },
      { signal },
    );
    this.element = h(
      "div",
      { class: "table-top" },
      this.#seats[0],
      this.board.element,
      this.#seats[1],
      h("div", { class: "stepper" }, buttons.slice(0, 2), this.#counter, buttons.slice(2)),
    );
  }

  /** @param {string[]} names The first side's player, and the second's. */
  seat(names) {
    this.#names = names;
    this.change({});
  }

  /**
   * @param {JudgedLine} line Of the same game.
   * @param {number} ply
   */
  show(line, ply = line.moves.length) {
    this.scene.line = line;
    this.moves.show(line);
    this.#step(ply);
  }

  /** @param {number} ply */
  goTo(ply) {
    if (this.#clamp(ply) !== this.scene.ply) this.#step(ply);
  }

  /** @param {Partial<Scene>} changes */
  change(changes) {
    const { line, ply, flipped } = Object.assign(this.scene, changes);
    this.board.show(this.scene);
    const verdict = line.positions[ply];
    const goesOn = ply < line.moves.length || (verdict.result === "*" && !this.#finished);
    sidesOf(line.game).forEach((side, index) => {
      replace(
        this.#seats[(index === 0) === flipped ? 0 : 1],
        h("span", { class: `side ${side}` }),
        h("b", {}, word(side)),
        h("span", { class: "name" }, this.#names[index]),
        goesOn &&
          verdict.turn === side &&
          h("span", { class: "badge" }, verdict.check ? t("in check") : t("to move")),
      );
    });
  }

  /** @param {number} ply */
  #clamp(ply) {
    return Math.max(0, Math.min(Math.round(ply) || 0, this.scene.line.moves.length));
  }

  /** @param {number} wanted */
  #step(wanted) {
    const { line } = this.scene;
    const ply = this.#clamp(wanted);
    Object.assign(this.scene, { ply, selected: null });
    // It takes its last answer off the board, and so draws it.
    this.insight.follow(lineUpTo(line, ply), line.positions[ply]);
    this.moves.mark(ply);
    this.#counter.textContent = `${ply} / ${line.moves.length}`;
    this.#onStep(ply);
  }
}
