import { GOMOKU } from "./gomoku.js";
import { XIANGQI } from "./xiangqi.js";

/** @import { BoardStyle } from "./drawing.js" */

/** @type {Record<string, BoardStyle>} All that the page knows of each game, by its name. */
export const STYLES = { xiangqi: XIANGQI, gomoku: GOMOKU };

/** The game that pages start with. */
export const [DEFAULT_GAME] = Object.keys(STYLES);

/**
 * The names of the side that starts a normal game, and of the other.
 * @param {string} game
 */
export function sidesOf(game) {
  return STYLES[game].sides;
}
