import { svg } from "../lib/dom.js";
import { short } from "../lib/format.js";
import { t, word } from "../lib/words.js";
import { ACCENT, INK, RED, STEP, corners, disc, label, placeOf } from "./drawing.js";

/** @import { BoardStyle, Grid, Scene } from "./drawing.js" */

const [BLACK, WHITE] = ["#1d1b18", "#fbfaf6"];

/** @param {number} size */
function drawLines(size) {
  const end = STEP * (size - 1);
  let path = "";
  for (let at = 0; at <= end; at += STEP) path += `M0 ${at}H${end}M${at} 0V${end}`;
  const near = size >= 12 ? [3, size - 4] : [];
  const stars = near.flatMap((x) => near.map((y) => [x, y]));
  if (size % 2 === 1) stars.push([(size - 1) / 2, (size - 1) / 2]);
  return [
    svg("path", { d: path, stroke: INK, "stroke-width": 3, "stroke-linecap": "square" }),
    ...stars.map(([x, y]) => disc({ x: STEP * x, y: STEP * y }, 10, { fill: INK })),
  ];
}

/**
 * @param {Grid} grid
 * @param {string} point
 * @param {number} ply The moves before it.
 * @param {number} [step] Its number in a line that an engine foresees, if it is not yet played.
 */
function drawStone(grid, point, ply, step) {
  const place = placeOf(grid, point);
  const [fill, ink] = ply % 2 === 0 ? [BLACK, WHITE] : [WHITE, BLACK];
  const edge = step
    ? { stroke: ACCENT, "stroke-width": 9, "stroke-dasharray": "13 9" }
    : { stroke: BLACK, "stroke-width": 2 };
  return svg(
    "g",
    { class: step ? "foreseen" : "stone", "data-point": point },
    disc(place, step ? 38 : 45, { fill, "fill-opacity": step ? 0.75 : 1, ...edge }),
    label(place, step ?? ply + 1, ply >= 99 && !step ? 36 : 44, { fill: ink, "font-weight": 600 }),
  );
}

/**
 * Weights span many powers of ten, so the shade follows their logarithm.
 * @param {Grid} grid
 * @param {Record<string, number>} weights
 */
function drawHeat(grid, weights) {
  const strength = (/** @type {number} */ weight) => Math.log1p(Math.max(weight, 0));
  const all = Object.values(weights).map(strength);
  const [least, most] = [Math.min(...all), Math.max(...all)];
  return Object.entries(weights).map(([point, weight]) => {
    const { x, y } = placeOf(grid, point);
    const heat = most > least ? (strength(weight) - least) / (most - least) : 0;
    const text = Math.abs(weight) < 10_000 ? String(weight) : short(weight);
    return svg(
      "g",
      { class: "heat", "data-point": point, "data-weight": weight },
      svg("title", {}, `${point}: ${weight}`),
      svg("rect", {
        x: x - 47,
        y: y - 47,
        width: 94,
        height: 94,
        rx: 10,
        fill: `hsl(${48 - 48 * heat} ${95 - 20 * heat}% ${90 - 56 * heat}%)`,
      }),
      label({ x, y }, text, text.length > 3 ? 31 : 38, { fill: heat > 0.78 ? "#fff" : "#000" }),
    );
  });
}

/**
 * @param {Grid} grid
 * @param {string} point
 */
function drawForbidden(grid, point) {
  const { x, y } = placeOf(grid, point);
  return svg(
    "path",
    {
      class: "forbidden",
      "data-point": point,
      d: `M${x - 26} ${y - 26}l52 52m0 -52l-52 52`,
      stroke: RED,
      "stroke-width": 14,
      "stroke-linecap": "round",
    },
    svg("title", {}, `${point}: ${t("Forbidden")}`),
  );
}

/**
 * @param {Grid} grid
 * @param {string[]} points
 */
function drawWinningLine(grid, points) {
  const places = points.map((point) => placeOf(grid, point));
  const d = `M${places.map(({ x, y }) => `${x} ${y}`).join("L")}`;
  return svg("path", {
    class: "winning",
    d,
    stroke: RED,
    "stroke-width": 112,
    "stroke-linecap": "round",
  });
}

/** @type {BoardStyle} */
export const GOMOKU = {
  sides: ["black", "white"],
  takesFen: false,
  facesItsPlayer: false,
  sampleMove: "h8",
  recordForms: () => [
    ["sgf iccs", "SGF"],
    ["pgn iccs", "PGN"],
    ["psq iccs", "Piskvork (.psq)"],
  ],

  grid({ line, flipped }) {
    const size = Number(line.rules.size);
    return { columns: size, rows: size, firstRow: 1, flipped };
  },

  draw({ line, ply, analysis }, grid) {
    const won = ply === line.moves.length && line.winning_line.length > 0;
    const forced = analysis && (analysis.mate ?? 0) > 0 ? analysis.pv : [];
    const { forbidden } = line.positions[ply];
    const weights = Object.entries(analysis?.scores ?? {}).filter(
      ([point]) => !forced.includes(point) && !forbidden.includes(point),
    );
    const ring = (/** @type {string} */ point) =>
      disc(placeOf(grid, point), 45, { fill: "none", stroke: RED, "stroke-width": 9 });
    const frame = (/** @type {string} */ point) =>
      svg("path", {
        class: "chosen",
        "data-point": point,
        d: corners(placeOf(grid, point), 50, 30),
        fill: "none",
        stroke: ACCENT,
        "stroke-width": 13,
      });
    return [
      ...drawLines(grid.columns),
      ...drawHeat(grid, Object.fromEntries(weights)),
      ...(won ? [drawWinningLine(grid, line.winning_line)] : []),
      ...line.moves.slice(0, ply).map((point, i) => drawStone(grid, point, i)),
      ...(ply > 0 && !won ? [ring(line.moves[ply - 1])] : []),
      ...forced.map((point, i) => drawStone(grid, point, ply + i, i + 1)),
      ...forbidden.map((point) => drawForbidden(grid, point)),
      ...(analysis?.move ? [frame(analysis.move)] : []),
    ];
  },

  describe({ line, ply }, point) {
    const index = line.moves.slice(0, ply).indexOf(point);
    if (index >= 0) return `${word(index % 2 === 0 ? "black" : "white")} ${index + 1}`;
    return line.positions[ply].forbidden.includes(point) ? t("Forbidden") : t("Empty");
  },
};
