// The server's routes.
import { recall, remember } from "./preferences.js";
import { t } from "./words.js";

export class ApiError extends Error {
  /**
   * @param {number} status 0 if the server did not answer.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {object} [body] Sent by POST: a Blob as it is, and anything else as JSON.
 */
export async function fetchText(path, body) {
  const session = recall("session");
  let status, text;
  try {
    const response = await fetch(`api/v1/${path}`, {
      method: body ? "POST" : "GET",
      headers: session ? { Authorization: `Bearer ${session}` } : {},
      body: body instanceof Blob ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    });
    status = response.status;
    text = await response.text();
  } catch {
    throw new ApiError(0, t("The coordinator does not answer."));
  }
  if (status === 401 && session && path !== "sign-in") {
    remember("session", null);
    dispatchEvent(new Event("sessionend"));
  }
  if (status !== 200) throw new ApiError(status, text.trim());
  return text;
}

/**
 * @template T
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<T>}
 */
export async function fetchJson(path, body) {
  return JSON.parse(await fetchText(path, body));
}

/** @param {string} secret A token, or the code in a link. */
export async function signIn(secret) {
  /** @type {{ session: string }} */
  const { session } = await fetchJson("sign-in", { secret });
  remember("session", session);
}

export async function signOut() {
  await fetchJson("sign-out", {});
  remember("session", null);
}

/** @type {Catalog | undefined} */
let knownCatalog;

/** The built-in engines, and the games' rules. */
export async function catalog() {
  return (knownCatalog ??= /** @type {Catalog} */ (await fetchJson("engines")));
}

/**
 * @param {Line} line
 * @param {number} plies
 * @returns {Line} Its first plies, without any other key.
 */
export function lineUpTo({ game, rules, fen, moves }, plies = moves.length) {
  return { game, rules, fen, moves: moves.slice(0, plies) };
}

/**
 * @param {Line} line
 * @returns {Promise<JudgedLine>}
 */
export function judge(line) {
  return fetchJson("judge", lineUpTo(line));
}

/**
 * @param {Line} line
 * @param {{ engine: string, settings?: Settings, movetime: number, seed?: number }} terms
 * @returns {Promise<Analysis>}
 */
export function analyze(line, terms) {
  return fetchJson("analyze", { ...lineUpTo(line), ...terms });
}
