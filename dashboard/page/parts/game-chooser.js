// The ways to begin: a new game under chosen rules, or a record from a file.
import { STYLES } from "../boards/styles.js";
import { fetchJson, judge } from "../lib/api.js";
import { h, replace } from "../lib/dom.js";
import { resultText } from "../lib/format.js";
import { withQuery } from "../lib/links.js";
import { button, errorBox, field, fileButton, notice, select } from "../lib/widgets.js";
import { t, word } from "../lib/words.js";

/** @typedef {Line & { first: string, second: string, result: string }} LoadedGame */

const MAX_RECORD_BYTES = 4 * 2 ** 20;

/**
 * The last file of several games. It outlasts the page, which each game makes anew.
 * @type {{ name: string, games: LoadedGame[], more: boolean, chosen: string } | undefined}
 */
let collection;

/**
 * Controls for the rules that players choose between: Gomoku's rule and size.
 * @param {Catalog} catalog
 * @param {{ game: string, rules: Settings }} present
 * @param {() => void} [onChange]
 */
function rulesChooser(catalog, present, onChange) {
  const game = select(
    Object.keys(catalog.rules).map((name) => [name, word(name)]),
    present.game,
    () => {
      showRules();
      onChange?.();
    },
  );
  const element = h("div", { class: "row" });
  const details = h("div", { class: "row" });
  /** @type {Map<string, HTMLSelectElement>} */
  const controls = new Map();
  function showRules() {
    controls.clear();
    for (const spec of catalog.rules[game.value].filter(
      ({ name }) => name === "rule" || name === "size",
    )) {
      const min = spec.min ?? 0;
      const values =
        spec.choices ??
        Array.from({ length: (spec.max ?? 0) - min + 1 }, (_, i) => String(min + i));
      controls.set(
        spec.name,
        select(
          values.map((value) => [value, spec.choices ? word(value) : `${value}×${value}`]),
          String(present.rules[spec.name] ?? spec.default),
          onChange,
        ),
      );
    }
    replace(
      details,
      [...controls].map(([name, control]) => field(word(name), control)),
    );
  }
  showRules();
  element.append(field(t("Game"), game), details);
  const chosen = () => ({
    game: game.value,
    rules: Object.fromEntries([...controls].map(([name, { value }]) => [name, value])),
  });
  return { element, chosen };
}

/** @param {(game: LoadedGame) => void} begin */
function collectionChooser(begin) {
  const file = collection;
  if (!file) return null;
  const list = select(
    file.games.map(({ first, second, result }, i) => [
      String(i),
      `${i + 1}. ${first} – ${second} ${resultText(result)}`,
    ]),
    file.chosen,
    (chosen) => begin(file.games[Number((file.chosen = chosen))]),
  );
  list.id = "collection";
  return h(
    "div",
    { class: "live" },
    field(file.name, list),
    file.more &&
      notice("note", t("Only its first {n} games are listed.", { n: file.games.length })),
  );
}

/**
 * @param {Catalog} catalog
 * @param {Line} present
 * @param {(line: Line | LoadedGame) => void} begin
 */
export function gameChooser(catalog, present, begin) {
  const errors = errorBox();
  /** @param {File} file */
  async function load(file) {
    if (file.size > MAX_RECORD_BYTES)
      throw new Error(t("{name} is larger than 4 MiB.", { name: file.name }));
    /** @type {{ games: LoadedGame[], more: boolean }} */
    const { games, more } = await fetchJson(withQuery("records/read", { name: file.name }), file);
    collection = games.length > 1 ? { name: file.name, games, more, chosen: "0" } : undefined;
    begin(games[0]);
  }
  const fen = h("input", {
    size: 24,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    placeholder: t("The normal start"),
  });
  const start = field("FEN", fen);
  const showStart = () => (start.hidden = !STYLES[rules.chosen().game].takesFen);
  /** @type {ReturnType<typeof rulesChooser>} */
  const rules = rulesChooser(catalog, present, showStart);
  rules.element.append(start);
  showStart();
  async function startAnew() {
    begin(
      await judge({ ...rules.chosen(), fen: start.hidden ? null : fen.value.trim(), moves: [] }),
    );
  }
  return [
    rules.element,
    h(
      "div",
      { class: "row" },
      button(t("New game"), () => errors.attempt(startAnew)),
      fileButton(t("Load record"), (file) => errors.attempt(() => load(file))),
    ),
    collectionChooser(begin),
    errors.element,
  ];
}
