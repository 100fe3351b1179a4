import { svg } from "../lib/dom.js";
import { t, word } from "../lib/words.js";
import { ACCENT, INK, RED, STEP, corners, disc, label, placeOf } from "./drawing.js";

/** @import { BoardStyle, Grid, Scene } from "./drawing.js" */

/** @type {Record<string, string>} By FEN letter; Red's are capitals. */
const CHARACTERS = {
  K: "帥",
  A: "仕",
  B: "相",
  N: "傌",
  R: "俥",
  C: "炮",
  P: "兵",
  k: "將",
  a: "士",
  b: "象",
  n: "馬",
  r: "車",
  c: "砲",
  p: "卒",
};
/** @type {Record<string, string>} */
const KINDS = {
  k: "general",
  a: "advisor",
  b: "elephant",
  n: "horse",
  r: "chariot",
  c: "cannon",
  p: "soldier",
};
const BRUSH = "KaiTi, STKaiti, 'Kaiti SC', 'Noto Serif CJK SC', 'Songti SC', serif";
const MAX_ARROWS = 3;

/**
 * @param {Scene} scene
 * @returns {Map<string, string>} FEN letters by point.
 */
function piecesOf({ line, ply }) {
  const ranks = (line.positions[ply].fen ?? "").split(" ")[0].split("/");
  const pieces = new Map();
  ranks.forEach((rank, row) => {
    [...rank.replace(/\d/g, (n) => " ".repeat(Number(n)))].forEach((letter, file) => {
      if (letter !== " ") pieces.set(String.fromCharCode(97 + file) + (9 - row), letter);
    });
  });
  return pieces;
}

function drawLines() {
  let path = "M0 0V900M800 0V900M300 0L500 200M500 0L300 200M300 700L500 900M500 700L300 900";
  for (let rank = 0; rank < 10; ++rank) path += `M0 ${STEP * rank}H800`;
  // The river breaks the inner files.
  for (let file = 1; file < 8; ++file) path += `M${STEP * file} 0V400m0 100V900`;
  const posts = [
    [1, 2],
    [7, 2],
    [0, 3],
    [2, 3],
    [4, 3],
    [6, 3],
    [8, 3],
  ];
  for (const [file, rank] of posts) {
    const sides = file === 0 ? [1] : file === 8 ? [-1] : [-1, 1];
    for (const row of [rank, 9 - rank])
      path += corners({ x: STEP * file, y: STEP * row }, 8, -14, sides);
  }
  const river = { "font-family": BRUSH, "letter-spacing": 30, opacity: 0.75 };
  return [
    svg("path", { d: path, stroke: INK, "stroke-width": 2.5, fill: "none" }),
    svg("rect", {
      x: -8,
      y: -8,
      width: 816,
      height: 916,
      stroke: INK,
      "stroke-width": 5,
      fill: "none",
    }),
    label({ x: 215, y: 450 }, "楚河", 56, river),
    label({ x: 615, y: 450 }, "漢界", 56, river),
  ];
}

/**
 * @param {{ x: number, y: number }} place
 * @param {string} point
 * @param {string} letter
 */
function drawPiece(place, point, letter) {
  const red = letter < "a";
  const ink = red ? RED : "#f6ecd9";
  return svg(
    "g",
    { class: "piece", "data-point": point },
    disc({ x: place.x + 2, y: place.y + 4 }, 44, { fill: "#000", opacity: 0.25 }),
    disc(place, 44, { fill: red ? "#fdf4e0" : "#2b2723", stroke: INK, "stroke-width": 2 }),
    disc(place, 37, { fill: "none", stroke: ink, "stroke-width": 2 }),
    label({ x: place.x, y: place.y - 2 }, CHARACTERS[letter], 50, {
      fill: ink,
      "font-family": BRUSH,
      "font-weight": "bold",
    }),
  );
}

/**
 * One move of an engine's line, with its number there.
 * @param {Grid} grid
 * @param {string} move
 * @param {number} index
 */
function drawArrow(grid, move, index) {
  const [from, to] = [placeOf(grid, move.slice(0, 2)), placeOf(grid, move.slice(2))];
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const middle = { x: from.x + (to.x - from.x) * 0.45, y: from.y + (to.y - from.y) * 0.45 };
  const fill = index % 2 === 0 ? ACCENT : "#6b3fa0";
  return svg(
    "g",
    { class: "arrow", opacity: index === 0 ? 0.9 : 0.65 },
    svg("path", {
      d: `M28 -7H${length - 38}v-13L${length - 4} 0l-34 20v-13H28z`,
      fill,
      transform: `translate(${from.x} ${from.y}) rotate(${degrees})`,
    }),
    disc(middle, 16, { fill, stroke: "#fff", "stroke-width": 2 }),
    label(middle, index + 1, 22, { fill: "#fff", "font-weight": "bold" }),
  );
}

/** @type {BoardStyle} */
export const XIANGQI = {
  sides: ["red", "black"],
  takesFen: true,
  facesItsPlayer: true,
  sampleMove: "h2e2",
  recordForms: () => [
    ["pgn iccs", "PGN (ICCS)"],
    ["pgn chinese", t("PGN (Chinese)")],
    ["pgn wxf", "PGN (WXF)"],
  ],

  grid: ({ flipped }) => ({ columns: 9, rows: 10, firstRow: 0, flipped }),

  draw(scene, grid) {
    const { line, ply, selected, analysis } = scene;
    const pieces = piecesOf(scene);
    const last = ply > 0 ? [line.moves[ply - 1].slice(0, 2), line.moves[ply - 1].slice(2)] : [];
    const targets = selected
      ? line.legal.filter((move) => move.startsWith(selected)).map((move) => move.slice(2))
      : [];
    const ring = { fill: "none", stroke: ACCENT, "stroke-width": 7 };
    const { check, turn } = line.positions[ply];
    const attacked = [...pieces].filter(
      ([, letter]) => check && letter === (turn === "red" ? "K" : "k"),
    );
    return [
      ...drawLines(),
      ...attacked.map(([point]) =>
        disc(placeOf(grid, point), 56, {
          fill: RED,
          opacity: 0.8,
          class: "check",
          "data-point": point,
        }),
      ),
      ...[...pieces].map(([point, letter]) => drawPiece(placeOf(grid, point), point, letter)),
      ...last.map((point, i) =>
        svg("path", {
          d: corners(placeOf(grid, point), i ? 47 : 26, 16),
          ...ring,
          "stroke-width": 5,
        }),
      ),
      ...(selected ? [disc(placeOf(grid, selected), 47, ring)] : []),
      ...targets.map((point) =>
        pieces.has(point)
          ? disc(placeOf(grid, point), 47, { ...ring, "stroke-dasharray": "14 9", class: "target" })
          : disc(placeOf(grid, point), 13, { fill: ACCENT, class: "target" }),
      ),
      ...(analysis?.pv ?? [])
        .slice(0, MAX_ARROWS)
        .map((move, i) => drawArrow(grid, move, i))
        .reverse(),
    ];
  },

  describe(scene, point) {
    const letter = piecesOf(scene).get(point);
    return letter
      ? `${word(letter < "a" ? "red" : "black")} ${word(KINDS[letter.toLowerCase()])}`
      : t("Empty");
  },
};
