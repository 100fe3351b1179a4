import { DEFAULT_GAME, STYLES, sidesOf } from "../boards/styles.js";
import { catalog, fetchText, judge, lineUpTo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { gameTitle, resultText } from "../lib/format.js";
import { keepInAddress, playLink } from "../lib/links.js";
import { button, card, errorBox, field, select } from "../lib/widgets.js";
import { t, word } from "../lib/words.js";
import { LiveGame, PERSON } from "../parts/live-game.js";
import { gameChooser } from "../parts/game-chooser.js";
import { thinkingTime } from "../parts/insight.js";
import { savingControls } from "../parts/saving.js";
import { Viewer, outcomeText } from "../parts/viewer.js";

/** @import { LoadedGame } from "../parts/game-chooser.js" */

/**
 * @param {URLSearchParams} query
 * @param {Catalog} known
 * @returns {Line}
 */
function lineOf(query, known) {
  const game = query.get("game") ?? DEFAULT_GAME;
  const names = Object.hasOwn(known.rules, game) ? known.rules[game].map(({ name }) => name) : [];
  const rules = Object.fromEntries([...query].filter(([name]) => names.includes(name)));
  return { game, rules, fen: query.get("fen"), moves: query.get("moves")?.match(/\S+/g) ?? [] };
}

/** @param {string} player */
function playerName(player) {
  return player === PERSON ? t("A person") : player;
}

/** @param {LiveGame} game */
function statusText({ line, verdict, over, thinking }) {
  if (over) return outcomeText(line.game, verdict.result, verdict.reason);
  const side = word(verdict.turn);
  const turn = thinking ? t("{side} is thinking…", { side }) : t("{side} to move", { side });
  const forbidden =
    verdict.forbidden.length > 0 && `${t("Forbidden")}: ${verdict.forbidden.join(" ")}`;
  return [turn, verdict.check && t("Check"), forbidden].filter(Boolean).join(" · ");
}

/**
 * @param {LiveGame} game
 * @param {string | null} recorded The result that a loaded record gives.
 */
function outcomeLine(game, recorded) {
  if (!recorded || recorded === game.verdict.result) return statusText(game);
  const values = { result: resultText(recorded), ruling: statusText(game) };
  return game.over
    ? t("Recorded result: {result}. By the rules here: {ruling}", values)
    : t("Recorded result: {result}", values);
}

class PlayPage {
  #errors = errorBox();
  #status = h("p", { id: "outcome", role: "status", class: "status" });
  #typed = h("input", { size: 8, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  #undo = button(t("Undo"), () => this.#do(() => this.#game.undo()));
  #step = button(t("One move"), () => this.#do(() => this.#game.step()));
  #run = button("", () => this.#alter(() => (this.#game.running = !this.#game.running)));
  #entry = h(
    "form",
    { class: "row" },
    field(t("Type a move"), this.#typed),
    h("button", {}, t("Play it")),
  );
  #signal;
  #known;
  #engines;
  #game;
  #viewer;
  /** What a loaded record says beside its moves. Its result stands until a move changes. */
  #record;

  /**
   * @param {Visit} visit
   * @param {Catalog} known
   * @param {JudgedLine} line
   */
  constructor({ query, signal }, known, line) {
    this.#signal = signal;
    this.#known = known;
    this.#record = {
      first_name: query.get("first_name"),
      second_name: query.get("second_name"),
      result: query.get("result"),
    };
    this.#engines = known.engines.filter(({ game }) => game === line.game).map(({ name }) => name);
    const players = [
      query.get("first") ?? PERSON,
      query.get("second") ?? (line.moves.length > 0 ? PERSON : "neural"),
    ].map((name) => (name === PERSON || this.#engines.includes(name) ? name : "neural"));
    this.#game = new LiveGame(line, players, Number(query.get("time")), signal, () =>
      this.#refresh(),
    );
    this.#viewer = new Viewer(line, {
      catalog: known,
      signal,
      onPoint: (point) => this.#touch(point),
      onStep: () => {},
    });
    this.#faceThePerson();
    this.#viewer.show(line);
    this.#typed.placeholder = STYLES[line.game].sampleMove;
    this.#entry.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#do(() => this.#playTyped());
    });
  }

  render() {
    const game = this.#game;
    const seats = sidesOf(game.line.game).map((side, index) =>
      field(
        word(side),
        select(
          [PERSON, ...this.#engines].map((name) => [name, playerName(name)]),
          game.players[index],
          (name) =>
            this.#alter(() => {
              game.players[index] = name;
              this.#faceThePerson();
            }),
        ),
      ),
    );
    const time = thinkingTime(game.movetime, (seconds) =>
      this.#alter(() => (game.movetime = Number(seconds))),
    );
    this.#alter(() => (game.movetime = Number(time.value)));
    const recordOf = (/** @type {object} */ form) =>
      fetchText("records/write", {
        ...lineUpTo(game.line),
        first: this.#names[0],
        second: this.#names[1],
        result: this.#record.result,
        ...form,
      });
    return [
      h(
        "div",
        {},
        h("h1", {}, t("Play"), " ", h("span", { class: "muted" }, gameTitle(game.line))),
        this.#status,
      ),
      h(
        "div",
        { class: "game" },
        this.#viewer.element,
        h(
          "div",
          { class: "stack" },
          h(
            "section",
            { class: "card" },
            this.#errors.element,
            h("div", { class: "row" }, seats, field(t("Time/move"), time)),
            h("div", { class: "row" }, this.#entry, this.#step, this.#run, this.#undo),
          ),
          card(t("Begin"), ...gameChooser(this.#known, game.line, (line) => this.#begin(line))),
          this.#viewer.insight.element,
          card(t("Moves"), this.#viewer.moves.element),
          card(t("Save"), ...savingControls(this.#viewer, game.line.game, recordOf)),
        ),
      ),
    ];
  }

  /** @param {() => Promise<void>} action */
  #do(action) {
    this.#errors.attempt(action);
  }

  /** @param {() => unknown} change */
  #alter(change) {
    change();
    this.#do(() => this.#game.goOn());
  }

  get #names() {
    const recorded = [this.#record.first_name, this.#record.second_name];
    return this.#game.players.map(
      (player, i) => (player === PERSON && recorded[i]) || playerName(player),
    );
  }

  #faceThePerson() {
    const { line, players } = this.#game;
    this.#viewer.scene.flipped =
      STYLES[line.game].facesItsPlayer && players[0] !== PERSON && players[1] === PERSON;
  }

  /** What is typed stays until it is played. */
  async #playTyped() {
    const text = this.#typed.value;
    const { line, ply } = this.#viewer.scene;
    if (text.trim() === "") return;
    if (ply < line.moves.length)
      throw new Error(t("An earlier position is shown. Go to the last, or undo, to move."));
    if (!this.#game.awaitsPerson) throw new Error(t("It is not a person's turn."));
    await this.#game.play(text.trim(), () => (this.#typed.value = ""));
  }

  /** @param {Line | LoadedGame} line */
  #begin(line) {
    const [first, second] = this.#game.players;
    // No engine plays on in a game that was opened to be looked at.
    const players =
      "result" in line
        ? {
            first: PERSON,
            second: PERSON,
            first_name: line.first,
            second_name: line.second,
            result: line.result.replace("*", ""),
          }
        : { first, second };
    history.pushState(null, "", playLink(line, { ...players, time: this.#game.movetime }));
    dispatchEvent(new Event("hashchange"));
  }

  /** @param {string} point */
  #touch(point) {
    const { line, ply, selected } = this.#viewer.scene;
    if (ply < line.moves.length) return this.#viewer.goTo(Infinity);
    if (!this.#game.awaitsPerson) return;
    const move = (selected ?? "") + point;
    if (line.legal.includes(move)) return this.#do(() => this.#game.play(move));
    const movable =
      point !== selected &&
      line.legal.some(
        (legal) => legal.startsWith(point) && /[a-z]/.test(legal[point.length] ?? ""),
      );
    this.#viewer.change({ selected: movable ? point : null });
  }

  #refresh() {
    const game = this.#game;
    const {
      line,
      players: [first, second],
    } = game;
    if (this.#viewer.scene.line !== line) {
      this.#record.result = null;
      this.#viewer.show(line);
    }
    this.#viewer.seat(this.#names);
    this.#status.textContent = outcomeLine(game, this.#record.result);
    this.#entry.hidden = !game.hasPerson;
    this.#step.hidden = game.over || game.awaitsPerson || (game.hasPerson && game.thinking);
    this.#run.hidden = game.hasPerson || game.over;
    this.#run.textContent = game.running ? t("Stop") : t("Play to the end");
    keepInAddress(
      this.#signal,
      playLink(line, { first, second, time: game.movetime, ...this.#record }),
    );
  }
}

/** @param {Visit} visit */
export async function playPage(visit) {
  const known = await catalog();
  return new PlayPage(visit, known, await judge(lineOf(visit.query, known))).render();
}
