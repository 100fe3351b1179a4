// The shapes of the server's JSON, as far as the page uses them. docs/json.md has them whole.

/** @typedef {Record<string, string | number>} Settings */
/** @typedef {{ wins: number, draws: number, losses: number, games: number, score: number | null }} Score */

/**
 * @typedef {object} Pace
 * @property {number | null} nps
 * @property {boolean} searches_too_short
 * @property {number | null} mean_depth
 * @property {number | null} seconds_per_move
 * @property {number} forfeits
 */

/**
 * @typedef {Score & Pace & { name: string, elo: number | null, elo_error: number | null,
 *   bound: "lower" | "upper" | "both" | null, elo_min: number | null,
 *   elo_max: number | null }} Standing
 */

/**
 * @typedef {Score & { engine: string, opponent: string, pentanomial: number[], elo: number | null,
 *   elo_error: number | null, los: number | null, all_pairs_alike: boolean,
 *   elo_min: number | null, elo_max: number | null }} Pairing
 */

/**
 * @typedef {object} JobEngine
 * @property {string} name
 * @property {string | null} builtin
 * @property {string | null} program
 * @property {string} version
 * @property {{ path: string }[]} files
 * @property {string | null} commit
 * @property {string | null} subject
 * @property {boolean} worktree
 * @property {number | null} depth
 * @property {number | null} nodes
 * @property {number | null} movetime
 * @property {string | null} tc
 * @property {Settings} settings
 */

/**
 * @typedef {object} Job
 * @property {number} id
 * @property {string} state
 * @property {"tournament" | "sprt" | "speed" | "selfplay" | "tune"} kind
 * @property {string | null} name
 * @property {string} created
 * @property {string} game
 * @property {Settings} rules
 * @property {number} games
 * @property {number} planned_games
 * @property {string | null} error
 * @property {string | null} waiting
 * @property {string | null} verdict
 * @property {string[]} warnings
 * @property {string[]} notes
 * @property {JobEngine[]} engines
 * @property {number} [samples]
 * @property {Record<string, number>} [endings]
 */

/** @typedef {Job & { endings: Record<string, number>, first_mover: Score }} JobWithGames */
/** @typedef {JobWithGames & { standings: Standing[], pairings: Pairing[] }} Tournament */
/** @typedef {JobWithGames & Pace & { positions: number, repeats: number }} SelfPlay */

/**
 * @typedef {Tournament & { model: string, elo0: number, elo1: number, alpha: number, beta: number,
 *   llr: number, lower_bound: number, upper_bound: number, pairs: number,
 *   games_left: number | null, path_pairs: number[], llr_path: number[] }} Sprt
 */

/**
 * @typedef {{ engine: string, cpu: string, depth: number, samples: number, cut_off: boolean,
 *   nodes: number | null, seconds: number | null, nps: number | null, branching: number | null,
 *   ratio: number | null, ratio_error: number | null }} DepthSpeed
 */

/**
 * @typedef {Job & { depths: DepthSpeed[], summaries: { engine: string, cpu: string,
 *   depth: number | null, ratio: number | null, ratio_error: number | null,
 *   nodes_changed: boolean | null, verdict: string | null }[] }} Speed
 */

/**
 * @typedef {Job & { path_pairs: number[], tuned_engine: string, sprt_command: string,
 *   parameters: { name: string, min: number, max: number, start: number, value: number,
 *   path: number[] }[] }} Tune
 */

/**
 * @typedef {{ number: number, first: string, second: string, result: string, reason: string,
 *   repeat: boolean, worker: string }} GameHeading
 */

/**
 * @typedef {GameHeading & { fen?: string, moves: string[], opening_plies: number,
 *   depths: (number | null)[], scores: (number | null)[], mates: (number | null)[],
 *   nodes: (number | null)[], seconds: (number | null)[], detail: string | null,
 *   exchange: string | null, stderr: string | null }} StoredGame
 */

/**
 * @typedef {{ name: string, state: string, cpu: string | null, slots: number, labels: string[],
 *   leases: number, games: number, forfeits: number, games_per_second: number,
 *   flags: string[] }} FleetWorker
 */

/**
 * @typedef {{ workers: FleetWorker[], count: number, slots: number, games_played: number,
 *   rates: { seconds_ago: number, games_per_second: number }[] }} Fleet
 */

/**
 * @typedef {{ name: string, default: string | number, min: number | null, max: number | null,
 *   choices: string[] | null }} SettingSpec
 */

/**
 * @typedef {{ engines: { game: string, name: string, searches: boolean, settings: SettingSpec[] }[],
 *   rules: Record<string, SettingSpec[]> }} Catalog
 */

/** @typedef {{ role: string | null, signed_in: boolean, standing: boolean, version: string }} Session */

/** @typedef {{ game: string, rules: Settings, fen: string | null, moves: string[] }} Line */

/**
 * @typedef {{ result: string, reason: string | null, forbidden: string[], turn: string,
 *   fen: string | null }} Verdict
 */

/**
 * A line with the referee's verdict before its first move and after each.
 * @typedef {Line & { notations: Record<string, string[]>, positions: Verdict[], legal: string[],
 *   winning_line: string[] }} JudgedLine
 */

/**
 * @typedef {{ move: string | null, score: number | null, mate: number | null, depth: number | null,
 *   nodes: number | null, seconds: number, pv: string[], scores: Record<string, number> | null,
 *   terms: Record<string, number> | null }} Analysis
 */

/**
 * What a page is made from. `signal` is aborted when the visitor leaves it.
 * @typedef {{ groups: string[], query: URLSearchParams, session: Session,
 *   signal: AbortSignal }} Visit
 */

/**
 * A part of a page that follows a changing value.
 * @template T
 * @typedef {{ element: HTMLElement, update: (value: T) => void }} Live
 */
