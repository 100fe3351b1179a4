// A game that is being played: whose turn it is, and when the engines think.
import { sidesOf } from "../boards/styles.js";
import { analyze, judge, lineUpTo } from "../lib/api.js";

/** What a side's player is if it is no engine. */
export const PERSON = "person";

export class LiveGame {
  thinking = false;
  /** With an engine on each side, they play on without being asked. */
  running = false;
  // An answer is dropped if anything has changed since its question.
  #changes = 0;
  // Where an undo that the referee has not yet answered leads.
  #undoneTo = Infinity;
  #seed = Math.floor(Math.random() * 2 ** 31);
  #signal;
  #onChange;

  /**
   * @param {JudgedLine} line
   * @param {string[]} players By side.
   * @param {number} movetime
   * @param {AbortSignal} signal
   * @param {() => void} onChange
   */
  constructor(line, players, movetime, signal, onChange) {
    this.line = line;
    this.players = players;
    this.movetime = movetime;
    this.#signal = signal;
    this.#onChange = onChange;
  }

  get verdict() {
    return this.line.positions[this.line.moves.length];
  }

  get over() {
    return this.verdict.result !== "*";
  }

  get awaitsPerson() {
    return !this.over && this.#playerAt(this.line.moves.length) === PERSON;
  }

  get hasPerson() {
    return this.players.includes(PERSON);
  }

  /**
   * @param {string} move
   * @param {() => void} [onPlayed] Called once the referee has taken it, before any engine replies.
   */
  async play(move, onPlayed) {
    await this.#become([...this.line.moves, move], onPlayed);
  }

  /** Goes back to a person's last turn, or else by one move. */
  async undo() {
    let ply = Math.min(this.line.moves.length, this.#undoneTo) - 1;
    if (this.hasPerson && ply > 0 && this.#playerAt(ply) !== PERSON) --ply;
    this.running = false;
    this.#undoneTo = Math.max(ply, 0);
    await this.#become(this.line.moves.slice(0, this.#undoneTo));
  }

  /** Follows a change of players, or of `running`. */
  async goOn() {
    ++this.#changes;
    this.#undoneTo = Infinity;
    this.thinking = false;
    this.running &&= !this.over && !this.hasPerson;
    this.#onChange();
    if (this.hasPerson || this.running) await this.step();
  }

  /** Has the engine whose turn it is play one move. */
  async step() {
    if (this.over || this.awaitsPerson || this.thinking) return;
    const changes = ++this.#changes;
    const ply = this.line.moves.length;
    this.thinking = true;
    this.#onChange();
    try {
      const [{ move }] = await Promise.all([
        analyze(this.line, {
          engine: this.#playerAt(ply),
          movetime: this.movetime,
          seed: this.#seed + ply,
        }),
        // Some engines answer faster than an eye can follow.
        new Promise((resolve) =>
          setTimeout(resolve, this.running ? 1000 * Math.min(this.movetime, 0.3) : 0),
        ),
      ]);
      if (move && this.#stands(changes)) await this.play(move);
    } catch (error) {
      if (this.#stands(changes)) this.#halt();
      throw error;
    }
  }

  /** After a failure the game stays as it is shown, and nothing is under way. */
  #halt() {
    this.#undoneTo = Infinity;
    this.thinking = this.running = false;
    this.#onChange();
  }

  /** @param {number} changes */
  #stands(changes) {
    return changes === this.#changes && !this.#signal.aborted;
  }

  /** @param {number} ply */
  #playerAt(ply) {
    return this.players[sidesOf(this.line.game).indexOf(this.line.positions[ply].turn)];
  }

  /**
   * @param {string[]} moves
   * @param {() => void} [onTaken]
   */
  async #become(moves, onTaken) {
    const changes = ++this.#changes;
    const line = await judge({ ...lineUpTo(this.line), moves }).catch((error) => {
      if (this.#stands(changes)) this.#halt();
      throw error;
    });
    if (!this.#stands(changes)) return;
    this.line = line;
    onTaken?.();
    await this.goOn();
  }
}
