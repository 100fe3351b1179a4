// A board on the page: it shows a scene, and takes a point by pointer or by keyboard.
import { h, replace, svg } from "../lib/dom.js";
import { gameTitle } from "../lib/format.js";
import { t } from "../lib/words.js";
import { STEP, backdrop, placeOf, pointAt } from "./drawing.js";
import { STYLES } from "./styles.js";

/** @import { Scene } from "./drawing.js" */

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  drawing = svg("svg", { "font-family": "system-ui, sans-serif", role: "img" });
  #voice = h("div", { class: "unseen", "aria-live": "polite" });
  element = h("div", { class: "board" }, this.drawing, this.#voice);
  // The style sheet shows it to those who use the keyboard.
  #cursorMark = svg("rect", { class: "cursor", width: STEP, height: STEP, rx: 12, fill: "none" });
  #cursor = "e5";
  /** @type {Scene | undefined} */
  #scene;

  /** @param {(point: string) => void} [onPoint] Without it, the board is only for looking at. */
  constructor(onPoint) {
    if (!onPoint) return;
    this.element.tabIndex = 0;
    this.element.setAttribute("role", "application");
    this.element.setAttribute(
      "aria-label",
      t("The board. Arrow keys choose a point, and Enter plays it."),
    );
    this.drawing.addEventListener("click", ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
        this.drawing.getScreenCTM()?.inverse(),
      );
      if (this.#moveCursor(Math.round(x / STEP), Math.round(y / STEP))) onPoint(this.#cursor);
    });
    this.element.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!this.#scene || event.altKey || !(arrow || event.key === "Enter" || event.key === " "))
        return;
      event.preventDefault();
      const { x, y } = placeOf(STYLES[this.#scene.line.game].grid(this.#scene), this.#cursor);
      if (arrow) this.#moveCursor(x / STEP + arrow[0], y / STEP + arrow[1]);
      else onPoint(this.#cursor);
    });
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    const style = STYLES[scene.line.game];
    const grid = style.grid(scene);
    const { box, shapes } = backdrop(grid);
    this.drawing.setAttribute("viewBox", `${box.x} ${box.y} ${box.width} ${box.height}`);
    this.drawing.setAttribute(
      "aria-label",
      t("{game}, after {n} plies", { game: gameTitle(scene.line), n: scene.ply }),
    );
    replace(this.drawing, shapes, style.draw(scene, grid), this.#cursorMark);
    const { x, y } = placeOf(grid, this.#cursor);
    if (!this.#moveCursor(x / STEP, y / STEP)) this.#moveCursor(0, 0);
  }

  /**
   * @param {number} column
   * @param {number} row
   * @returns {boolean} Whether that is on the board.
   */
  #moveCursor(column, row) {
    if (!this.#scene) return false;
    const style = STYLES[this.#scene.line.game];
    const point = pointAt(style.grid(this.#scene), column, row);
    if (!point) return false;
    if (point !== this.#cursor)
      this.#voice.textContent = `${point}: ${style.describe(this.#scene, point)}`;
    this.#cursor = point;
    this.#cursorMark.setAttribute("x", String(STEP * (column - 0.5)));
    this.#cursorMark.setAttribute("y", String(STEP * (row - 0.5)));
    return true;
  }
}
