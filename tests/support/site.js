// Runs the real programs, as a user would.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

export const SOURCE = path.resolve(new URL("../..", import.meta.url).pathname);
export const BUILD = process.env.LEITAI_BUILD ?? path.join(SOURCE, "build");

export async function eventually(check, what = String(check)) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline;) {
    const value = await check();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** A data folder, and the processes on it. */
export class Site {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "leitai-test-"));
  #children = [];
  #options = {
    cwd: this.folder,
    env: {
      PATH: `${BUILD}:${BUILD}/tests:/usr/bin:/bin`,
      HOME: this.folder,
      LEITAI_MEMORY_LIMIT: "none",
      LSAN_OPTIONS: process.env.LSAN_OPTIONS,
      LEITAI_DATA: path.join(this.folder, "data"),
      // Tests that run at once must not wait for each other's cores.
      LEITAI_CORE_TABLE: path.join(this.folder, "cores"),
    },
    maxBuffer: 2 ** 28,
  };

  /** Words are parted by spaces. */
  async run(line) {
    return (await promisify(execFile)("leitai", line.split(" "), this.#options)).stdout;
  }

  /** Runs a script of Bash, which stops at the first failure, and ends whatever it left running. */
  async shell(script, env = {}) {
    const options = { ...this.#options, env: { ...this.#options.env, ...env }, detached: true };
    const child = this.#watch(
      spawn("bash", ["--norc", "-eu", "-o", "pipefail", "-c", script], options),
    );
    await once(child, "exit");
    try {
      process.kill(-child.pid, "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
    return { status: (await child.ended)[0], said: child.said };
  }

  async ask(line) {
    return JSON.parse(await this.run(`${line} --json`));
  }

  async games(job) {
    return (await this.run(`job export ${job} --format jsonl`)).trim().split("\n").map(JSON.parse);
  }

  start(line, program = "leitai") {
    return this.#watch(spawn(program, line.split(" "), this.#options));
  }

  #watch(child) {
    child.said = "";
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (text) => (child.said += text));
    child.ended = once(child, "close");
    this.#children.push(child);
    return child;
  }

  /** Starts a command that serves the dashboard, and notes the link that it prints. */
  async serve(line = "coordinator --listen 0 --http 0", program = "leitai") {
    const child = this.start(line, program);
    this.link = (await eventually(() => /dashboard: (\S+)\n/.exec(child.said), line))[1];
    this.url = new URL(this.link).origin;
    this.there = `--coordinator ${/listening on (\S+)/.exec(child.said)?.[1]}`;
    return child;
  }

  token(role) {
    return fs.readFileSync(path.join(this.folder, `data/${role}.token`), "utf8").trim();
  }

  /** Unlike fetch, it sends any header. */
  async request(
    route,
    { body, token, headers = {}, method = body === undefined ? "GET" : "POST" } = {},
  ) {
    const bytes = typeof body === "object" && !Buffer.isBuffer(body) ? JSON.stringify(body) : body;
    const request = http.request(this.url + route, {
      method,
      headers: { ...(token && { Authorization: `Bearer ${token}` }), ...headers },
    });
    const [response] = await once(request.end(bytes), "response");
    request.on("error", () => {});
    let text = "";
    for await (const piece of response.setEncoding("utf8")) text += piece;
    const json =
      response.headers["content-type"] === "application/json" ? JSON.parse(text) : undefined;
    return { status: response.statusCode, headers: response.headers, text, json };
  }

  async close() {
    for (const child of this.#children) child.kill("SIGKILL");
    await Promise.all(this.#children.map((child) => child.ended));
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** A site that lasts as long as one test. */
export function siteFor(context) {
  const site = new Site();
  context.after(() => site.close());
  return site;
}

/** Every file under a folder of the project, by its path from the project's top. */
export function filesIn(folder) {
  return fs
    .readdirSync(path.join(SOURCE, folder), { withFileTypes: true })
    .flatMap((entry) =>
      entry.isDirectory() ? filesIn(`${folder}/${entry.name}`) : `${folder}/${entry.name}`,
    );
}

export const readSource = (file) => fs.readFileSync(path.join(SOURCE, file), "utf8");
