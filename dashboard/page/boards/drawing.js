// What the boards of both games share. A drawing carries all its own colours, so that it looks the
// same in a saved picture.
import { svg } from "../lib/dom.js";

/** @import { Attributes } from "../lib/dom.js" */

/**
 * @typedef {object} Scene
 * @property {JudgedLine} line
 * @property {number} ply The moves that have been played.
 * @property {boolean} flipped
 * @property {Pick<Analysis, "move" | "mate" | "pv" | "scores"> | null} analysis Of this position.
 * @property {string | null} selected A piece that is about to move.
 */

/**
 * @typedef {object} Grid
 * @property {number} columns
 * @property {number} rows
 * @property {number} firstRow What the bottom row is called.
 * @property {boolean} flipped
 */

/**
 * @typedef {object} BoardStyle
 * @property {string[]} sides The side that starts a normal game, and the other.
 * @property {boolean} takesFen A game may start from a position.
 * @property {boolean} facesItsPlayer A person who plays the second side sits at its edge.
 * @property {string} sampleMove
 * @property {() => [string, string][]} recordForms Each a format with a notation, and its label.
 * @property {(scene: Scene) => Grid} grid
 * @property {(scene: Scene, grid: Grid) => SVGElement[]} draw
 * @property {(scene: Scene, point: string) => string} describe What stands there, in words.
 */

export const STEP = 100;
const MARGIN = 100;
export const INK = "#4a3218";
export const WOOD = "#ecca8e";
export const ACCENT = "#0b5cad";
export const RED = "#b3261e";

/**
 * @param {Grid} grid
 * @param {number} column As seen, from the left.
 * @param {number} row As seen, from the top.
 * @returns {string | null} Nothing off the board.
 */
export function pointAt({ columns, rows, firstRow, flipped }, column, row) {
  if (column < 0 || column >= columns || row < 0 || row >= rows) return null;
  const letter = String.fromCharCode(97 + (flipped ? columns - 1 - column : column));
  return letter + (firstRow + (flipped ? row : rows - 1 - row));
}

/**
 * @param {Grid} grid
 * @param {string} point Such as "h8".
 */
export function placeOf({ columns, rows, firstRow, flipped }, point) {
  const [file, rank] = [point.charCodeAt(0) - 97, Number(point.slice(1)) - firstRow];
  return {
    x: STEP * (flipped ? columns - 1 - file : file),
    y: STEP * (flipped ? rank : rows - 1 - rank),
  };
}

/**
 * @param {{ x: number, y: number }} place Of its middle.
 * @param {string | number} text
 * @param {number} size
 * @param {Attributes} attributes
 */
export function label({ x, y }, text, size, attributes = {}) {
  return svg(
    "text",
    {
      x,
      y,
      "font-size": size,
      "text-anchor": "middle",
      "dominant-baseline": "central",
      fill: INK,
      ...attributes,
    },
    text,
  );
}

/**
 * @param {{ x: number, y: number }} place
 * @param {number} r
 * @param {Attributes} attributes
 */
export function disc({ x, y }, r, attributes) {
  return svg("circle", { cx: x, cy: y, r, ...attributes });
}

/**
 * Four corners around a point.
 * @param {{ x: number, y: number }} place
 * @param {number} reach
 * @param {number} arm Negative for corners that open outward.
 * @param {number[]} sides -1 for the left two, and 1 for the right two.
 */
export function corners({ x, y }, reach, arm, sides = [-1, 1]) {
  return sides
    .flatMap((dx) =>
      [-1, 1].map((dy) => `M${x + dx * (reach - arm)} ${y + dy * reach}h${dx * arm}v${-dy * arm}`),
    )
    .join("");
}

/**
 * The wood, with letters below and numbers to the left.
 * @param {Grid} grid
 */
export function backdrop(grid) {
  const [width, height] = [STEP * (grid.columns - 1), STEP * (grid.rows - 1)];
  const size = grid.columns > 10 ? 36 : 24;
  const letters = Array.from({ length: grid.columns }, (_, i) =>
    label({ x: STEP * i, y: height + 72 }, pointAt(grid, i, 0)?.[0] ?? "", size),
  );
  const numbers = Array.from({ length: grid.rows }, (_, i) =>
    label({ x: -73, y: STEP * i }, pointAt(grid, 0, i)?.slice(1) ?? "", size),
  );
  const box = { x: -MARGIN, y: -MARGIN, width: width + 2 * MARGIN, height: height + 2 * MARGIN };
  return { box, shapes: [svg("rect", { ...box, rx: 18, fill: WOOD }), ...letters, ...numbers] };
}
