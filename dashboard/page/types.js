// The shapes of the server's JSON, as far as the page uses them. docs/json.md has them whole.

/** @typedef {Record<string, string | number>} Settings */

/**
 * A piece of a report's text: a literal, a sentence with values, a term or a list.
 * @typedef {string | { literal?: string, say?: string, values?: { [name: string]: Wording },
 *   word?: string, between?: string, parts?: Wording[], link?: string, style?: string }} Wording
 */

/**
 * @typedef {{ title: Wording, format: "plain" | "count" | "signed" | "short" | "time", log: boolean,
 *   reach: number[], names: string[] }} ReportAxis
 */

/**
 * @typedef {object} ReportChart
 * @property {Wording} title
 * @property {{ name: Wording, points: { x: number, y: number, xError?: number, yError?: number,
 *   label?: Wording, tip?: Wording, link?: string }[] }[]} series
 * @property {ReportAxis} x
 * @property {ReportAxis} y
 * @property {{ y: number, label: Wording }[]} levels
 * @property {boolean} joined
 * @property {number} height
 */

/**
 * @typedef {object} ReportSection
 * @property {Wording} title
 * @property {({ text: Wording } | { verbatim: string } |
 *   { table: { headings: Wording[], numeric: boolean[], rows: Wording[][] } })[]} blocks
 * @property {ReportChart[]} charts
 */

/**
 * As job/report/report.h has it, and what the page may offer for its job.
 * @typedef {object} JobReport
 * @property {Wording} title
 * @property {string} outcome
 * @property {Wording} answer
 * @property {{ label: Wording, value: Wording }[]} facts
 * @property {string} error_detail
 * @property {Wording[]} warnings
 * @property {ReportSection[]} sections
 * @property {Wording[]} notes
 * @property {{ text: Wording, done: number, left: number }} extent
 * @property {boolean} may_resume
 * @property {boolean} may_rerun
 * @property {boolean} lists_games
 * @property {boolean} has_book
 */

/** @typedef {{ id: number, created: string, report: JobReport }} ReportedJob */

/**
 * @typedef {ReportedJob & { state: string, kind: string, game: string, rules: Settings,
 *   parent: number | null, note: string | null, engines: { name: string, builtin: string | null }[],
 *   endings?: Record<string, number> }} Job
 */

/**
 * @typedef {{ name: string, type: string, help: string, default: string | null, choices: string[],
 *   repeatable: boolean, group: string | null }} JobFlag
 */

/** @typedef {{ name: string, flags: JobFlag[], samples: Record<string, string> }} JobKind */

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
 * What a judge made of a game's moves. A score is for the mover, after the move.
 * @typedef {{ job: number, judge: string, played: string[], moves: { ply: number, best: string,
 *   score: number, is_forced: boolean, loss: number, is_blunder: boolean }[] }} GameReview
 */

/**
 * @typedef {{ id: string | null, fen: string | null, moves: string[], best: string[], avoid: string[],
 *   attempts: { engine: string, move: string | null, solved: boolean, depth: number | null,
 *   nodes: number | null, seconds: number | null, failure: string | null }[] }} Problem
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
 * @typedef {{ result: string, reason: string | null, forbidden: string[], check: boolean,
 *   turn: string, fen: string | null }} Verdict
 */

/**
 * A line with the referee's verdict before its first move and after each.
 * @typedef {Line & { notations: Record<string, string[]>, positions: Verdict[], legal: string[],
 *   winning_line: string[] }} JudgedLine
 */

/**
 * @typedef {{ move: string | null, score: number | null, mate: number | null, depth: number | null,
 *   nodes: number | null, seconds: number, pv: string[], scores: Record<string, number> | null,
 *   terms: Record<string, number> | null, differences?: string[] }} Analysis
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
