import { h, patch } from "../lib/dom.js";
import { language } from "../lib/preferences.js";
import { table } from "../lib/widgets.js";
import { t } from "../lib/words.js";

/**
 * @typedef {{ headings: string[], cells: (index: number) => string[],
 *   isBlunder?: (index: number) => boolean }} MoveColumns
 */

/**
 * @param {JudgedLine} line
 * @returns {string[]} Its moves, as readers of the page's language write them.
 */
export function writtenMoves(line) {
  return (language() === "zh" && line.notations.chinese) || line.moves;
}

/** A game's moves, each of which leads to its position. */
export class MoveList {
  element = h("div", { class: "moves" });
  #columns;

  /**
   * @param {(ply: number) => void} onPick
   * @param {MoveColumns} columns What is known of each move.
   */
  constructor(onPick, columns = { headings: [], cells: () => [] }) {
    this.#columns = columns;
    this.element.addEventListener("click", ({ target }) => {
      const row = target instanceof Element ? target.closest("tbody tr") : null;
      if (row instanceof HTMLTableRowElement) onPick(row.sectionRowIndex + 1);
    });
  }

  /** @param {JudgedLine} line */
  show(line) {
    const rows = writtenMoves(line).map((text, index) => [
      index + 1,
      [
        h("span", { class: `side ${line.positions[index].turn}` }),
        text,
        this.#columns.isBlunder?.(index) &&
          h("b", { class: "blunder", title: t("A blunder") }, "??"),
      ],
      ...this.#columns.cells(index),
    ]);
    patch(
      this.element,
      rows.length === 0
        ? h("p", { class: "muted" }, t("No move has been played."))
        : table(t("Moves"), [">#", t("Move"), ...this.#columns.headings], rows),
    );
  }

  /** @param {number} ply */
  mark(ply) {
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = this.element.querySelectorAll("tbody tr")[ply - 1];
    row?.setAttribute("aria-current", "step");
    // Only the list scrolls, and never the page.
    requestAnimationFrame(() => {
      const list = this.element.firstElementChild;
      if (list)
        list.scrollTop = row instanceof HTMLElement ? row.offsetTop - list.clientHeight / 2 : 0;
    });
  }
}
