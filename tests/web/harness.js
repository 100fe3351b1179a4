// Runs the real programs and a real Chromium, as a user would.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

const BUILD = process.env.LEITAI_BUILD ?? path.resolve("build");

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
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "leitai-web-"));
  #children = [];
  #options = {
    cwd: this.folder,
    env: {
      PATH: `${BUILD}:${BUILD}/tests:/usr/bin:/bin`,
      HOME: this.folder,
      LEITAI_DATA: path.join(this.folder, "data"),
    },
    maxBuffer: 2 ** 28,
  };

  /** Words are parted by spaces. */
  async run(line) {
    return (await promisify(execFile)("leitai", line.split(" "), this.#options)).stdout;
  }

  async ask(line) {
    return JSON.parse(await this.run(`${line} --json`));
  }

  async games(job) {
    return (await this.run(`job export ${job} --format jsonl`)).trim().split("\n").map(JSON.parse);
  }

  start(line) {
    const child = spawn("leitai", line.split(" "), this.#options);
    child.said = "";
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (text) => (child.said += text));
    child.ended = once(child, "close");
    this.#children.push(child);
    return child;
  }

  /** Starts a command that serves the dashboard, and notes the link that it prints. */
  async serve(line = "coordinator --listen 0 --http 0") {
    const child = this.start(line);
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

export async function launchBrowser() {
  const { chromium } = await import("playwright-core");
  const executablePath =
    process.env.CHROMIUM ??
    process.env.PATH.split(":")
      .map((folder) => path.join(folder, "chromium"))
      .find(fs.existsSync);
  assert.ok(executablePath, "chromium is not on the PATH, and CHROMIUM does not name it");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Runs `body` with a new browser profile's page, and fails if that logs an error or a warning. */
export async function withPage(browser, url, body, { expected = /^$/, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 900 },
    locale: "en",
    ...options,
  });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const complaints = [];
  page.on(
    "console",
    (message) => ["error", "warning"].includes(message.type()) && complaints.push(message.text()),
  );
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on(
    "dialog",
    (dialog) => (dialog.type() === "confirm" || complaints.push("a script ran")) && dialog.accept(),
  );
  page.on("request", (request) => {
    if (/^https?:/.test(request.url()) && new URL(request.url()).origin !== new URL(url).origin)
      complaints.push(`a request went to ${request.url()}`);
  });
  try {
    await page.goto(url);
    await body(page);
    assert.deepEqual(
      complaints.filter((text) => !expected.test(text)),
      [],
    );
  } catch (error) {
    console.log(
      `console: ${complaints.join("\n")}\npage: ${await page.locator("main").innerText()}`,
    );
    throw error;
  } finally {
    await context.close();
  }
}

/** The cells' texts, row by row. */
export async function tableOf(page, label) {
  const rows = page.getByRole("group", { name: label, exact: true }).locator("tbody tr");
  await rows.first().waitFor();
  return rows.evaluateAll((all) =>
    all.map((row) => [...row.cells].map((cell) => cell.textContent)),
  );
}

/** Each series' points, as the chart with this label has drawn them. */
export async function chartOf(page, label) {
  const canvas = page.getByRole("img", { name: label, exact: true });
  return eventually(() =>
    canvas.evaluate((element) =>
      window.Chart.getChart(element)?.data.datasets.map(({ data }) => data),
    ),
  );
}

export async function downloadBy(page, name) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name }).click(),
  ]);
  return { name: download.suggestedFilename(), buffer: fs.readFileSync(await download.path()) };
}
