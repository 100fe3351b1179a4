// Drives a real Chromium.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { eventually } from "../support/site.js";

export async function launchBrowser() {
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
