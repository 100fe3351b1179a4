// A control for each of a kind's flags, as the server declares them. The job file stays the one
// thing that is sent: a control reads and writes its own line there.
import { h, replace } from "../lib/dom.js";
import { field, select } from "../lib/widgets.js";
import { t, translated } from "../lib/words.js";

/** @param {string} name A flag's. It finds the flag's line, with the value quoted or bare. */
function linePattern(name) {
  const key = name.replaceAll("-", "[-_]");
  const value = String.raw`"((?:\\.|[^"\\\n])*)"|'([^'\n]*)'|([^\s#]*)`;
  return new RegExp(String.raw`^[ \t]*${key}[ \t]*=[ \t]*(?:${value}).*\n?`, "im");
}

/**
 * @param {string} text A job file.
 * @returns {string[]} The job's own keys, and then the engines' tables.
 */
function partsOf(text) {
  const tables = text.search(/^[ \t]*\[+[ \t]*(engines|each)\b/m);
  return tables < 0 ? [text, ""] : [text.slice(0, tables), text.slice(tables)];
}

/**
 * @param {string} text A job file.
 * @param {string} name
 */
function valueIn(text, name) {
  const [, basic, literal, bare] = linePattern(name).exec(partsOf(text)[0]) ?? [];
  return basic?.replace(/\\(["\\])/g, "$1") ?? literal ?? bare ?? "";
}

/**
 * @param {string} text A job file.
 * @param {JobFlag} flag
 * @param {string} value Nothing takes the flag's line out.
 */
function withValue(text, { name, type }, value) {
  const [keys, tables] = partsOf(text);
  const isBare = type !== "text" && /^(true|false|-?(0|[1-9]\d*)(\.\d+)?)$/.test(value);
  const line =
    value && `${name.replaceAll("-", "_")} = ${isBare ? value : JSON.stringify(value)}\n`;
  const pattern = linePattern(name);
  if (pattern.test(keys)) return keys.replace(pattern, () => line) + tables;
  return (
    keys.replace(/^[ \t]*engines\b|(?![^])/m, (next) => (next ? line + next : `\n${line}`)) + tables
  );
}

/**
 * @param {JobFlag} flag
 * @param {string} value
 */
function controlOf(flag, value) {
  const choices = flag.type === "switch" ? ["true", "false"] : flag.choices;
  if (choices.length === 0) {
    const placeholder = flag.default ?? "";
    return h("input", { value, placeholder, autocomplete: "off", spellcheck: "false" });
  }
  const usual = flag.default ? t("Default: {value}", { value: flag.default }) : t("Default");
  /** @type {[string, string][]} */
  const options = choices.map((choice) => [choice, choice]);
  return select([["", usual], ...options], value);
}

/**
 * @param {JobKind[]} kinds
 * @param {Catalog} catalog
 * @param {HTMLTextAreaElement} file
 * @param {() => void} onEdit Called when a control has changed the file.
 * @returns {Live<void>} It follows the file.
 */
export function jobOptions(kinds, catalog, file, onEdit) {
  const controls = h("div", { class: "stack" });

  /** @param {JobFlag} flag */
  function fieldOf(flag) {
    const control = controlOf(flag, valueIn(file.value, flag.name));
    control.addEventListener("input", () => {
      file.value = withValue(file.value, flag, control.value.trim());
      onEdit();
    });
    const labelled = field(flag.name, control);
    labelled.append(h("small", {}, translated(flag.help)));
    return labelled;
  }

  function update() {
    const named = valueIn(file.value, "kind").toLowerCase();
    const kind = kinds.find(({ name }) => name === named) ?? kinds[0];
    const game = valueIn(file.value, "game").toLowerCase();
    const isRuleOf = (/** @type {JobFlag} */ flag, /** @type {SettingSpec[]} */ rules) =>
      rules.some(({ name }) => name.replaceAll("_", "-") === flag.name);
    const isForAnotherGame = (/** @type {JobFlag} */ flag) =>
      Object.hasOwn(catalog.rules, game) &&
      !isRuleOf(flag, catalog.rules[game]) &&
      isRuleOf(flag, Object.values(catalog.rules).flat());
    // Lists are written in the file itself, and a job from this page can name no file.
    const flags = kind.flags.filter(
      (flag) =>
        !flag.repeatable && flag.type !== "path" && flag.name !== "game" && !isForAnotherGame(flag),
    );
    replace(
      controls,
      [...new Set(flags.map(({ group }) => group))].flatMap((group) => [
        group && h("h3", {}, translated(group)),
        h("div", { class: "options" }, flags.filter((flag) => flag.group === group).map(fieldOf)),
      ]),
    );
  }

  return {
    element: h("details", { class: "card" }, h("summary", {}, h("h2", {}, t("Options"))), controls),
    update,
  };
}
