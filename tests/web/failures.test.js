// Every action that fails says so, and leaves a state from which one can go on.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { eventually, siteFor } from "../support/site.js";
import { downloadBy, launchBrowser, withPage } from "./browser.js";

const NETWORK = { expected: /ERR_|status of 40[019]/ };
let browser;

before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

/** A coordinator without workers, whose job 1 therefore stays running. */
async function siteWithJob(context) {
  const site = siteFor(context);
  const coordinator = await site.serve();
  await site.run(`match patterns runs --detach ${site.there}`);
  return { site, coordinator };
}

const press = (page, name) => page.getByRole("button", { name }).click();
const stateIs = (page, state) => page.locator("#progress").getByText(state).waitFor();

async function openJob(page) {
  await page.getByRole("link", { name: "patterns against runs" }).click();
  await stateIs(page, "Running");
}

async function signIn(page, token) {
  await page.getByRole("link", { name: "Sign in" }).click();
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

test("after a restart, Pause says why it fails, and works once signed in again", async (context) => {
  const { site, coordinator } = await siteWithJob(context);
  const visit = async (page) => {
    await openJob(page);
    // So that the press, and no refresh, is the first to meet the new coordinator.
    let refreshes = false;
    await page.route("**/jobs/1?report=1", (route) =>
      refreshes ? route.continue() : route.abort(),
    );
    await page.route("**/session", (route) => {
      refreshes = true;
      return route.continue();
    });
    coordinator.kill("SIGKILL");
    await coordinator.ended;
    await press(page, "Pause");
    await page.getByRole("alert").getByText("The coordinator does not answer").waitFor();

    await site.serve(`coordinator --listen 0 --http ${new URL(site.url).port}`);
    await press(page, "Pause");
    await page.getByRole("alert").getByText("You are no longer signed in").waitFor();
    await signIn(page, site.token("admin"));
    await press(page, "Pause");
    await stateIs(page, "Paused");
  };
  await withPage(browser, site.link, visit, NETWORK);
});

test("a revoked token ends its session, and the page says so", async (context) => {
  const { site } = await siteWithJob(context);
  const { token } = await site.ask(`token issue guest --role admin ${site.there}`);
  const visit = async (page) => {
    await signIn(page, token);
    await openJob(page);
    await page.getByRole("button", { name: "Cancel" }).waitFor();
    await site.run(`token revoke guest ${site.there}`);
    await press(page, "Cancel");
    await page.getByRole("alert").getByText("You are no longer signed in").waitFor();
    assert.equal(await page.getByRole("button", { name: "Cancel" }).count(), 0);
  };
  await withPage(browser, site.url, visit, NETWORK);
});

test("a hung coordinator's job is not shown as running", async (context) => {
  const { site, coordinator } = await siteWithJob(context);
  await withPage(browser, site.link, async (page) => {
    await openJob(page);
    coordinator.kill("SIGSTOP");
    await stateIs(page, "Unknown");
    await page.getByText("These figures are out of date").waitFor();
    coordinator.kill("SIGCONT");
    await stateIs(page, "Running");
    assert.equal(await page.getByText("out of date").count(), 0);
  });
});

test("after a lost reply the same job starts once, and an edited one starts too", async (context) => {
  const site = siteFor(context);
  await site.serve();
  const planned = async () => (await site.ask("job list")).jobs.map((job) => job.planned_games);
  const visit = async (page) => {
    await page.getByRole("link", { name: "New job" }).click();
    await page.getByLabel("Job file").fill('games = 10 # a few\nengines = ["patterns", "runs"]');
    let lost = 0;
    await page.route("**/api/v1/jobs", async (route) => {
      await route.fetch();
      await route.abort();
      ++lost;
    });
    for (const presses of [1, 2]) {
      await press(page, "Start the job");
      await eventually(() => lost === presses);
      await page.getByRole("alert").getByText("does not answer").waitFor();
    }
    assert.deepEqual(await planned(), [10]);
    await page.unrouteAll();

    await page.getByRole("heading", { name: "Options" }).click();
    assert.equal(await page.getByLabel("games", { exact: true }).inputValue(), "10");
    await page.getByLabel("games", { exact: true }).fill("20");
    await page.getByLabel("name", { exact: true }).fill('a "b" $& 1');
    await page.getByLabel("Opening book").fill("h8 h9 i9\nh8 i9 j10\n");
    await press(page, "Start the job");
    await page.getByRole("heading", { name: 'Job 2 a "b" $& 1' }).waitFor();
    assert.deepEqual(await planned(), [10, 20]);
    const { buffer } = await downloadBy(page, "Save book");
    assert.equal(buffer.toString(), await site.run("job export 2 --book"));
    assert.equal(buffer.toString().replaceAll(" ", ""), "h8h9i9\nh8i9j10\n");
  };
  await withPage(browser, site.link, visit, NETWORK);
});

test("a failed Undo says so, stops the thinking, and takes nothing back later", async (context) => {
  const site = siteFor(context);
  await site.serve();
  const atPly = (page, ply) => page.locator(".counter").getByText(`${ply} / ${ply}`).waitFor();
  const visit = async (page) => {
    await atPly(page, 4);
    await page.route("**/analyze", () => {});
    await page.getByLabel("Type a move").fill("g7");
    await page.keyboard.press("Enter");
    await page.getByText("White is thinking").waitFor();
    await page.route("**/judge", (route) => route.abort());
    await press(page, "Undo");
    await page.getByRole("alert").getByText("does not answer").waitFor();
    await page.getByText("White to move").waitFor();
    await press(page, "Undo");
    await page.getByRole("alert").getByText("does not answer").waitFor();

    await page.unrouteAll({ behavior: "ignoreErrors" });
    await press(page, "Undo");
    await atPly(page, 4);
    await page.getByText("Black to move").waitFor();
  };
  const query = new URLSearchParams({ game: "gomoku", moves: "h8 a1 h9 a3", second: "runs" });
  await withPage(browser, `${site.url}/#/play?${query}`, visit, NETWORK);
});

test("a job that broke is not called failed, and is not offered Resume in vain", async (context) => {
  const site = siteFor(context);
  await site.serve();
  await site.shell(`printf '#!/bin/sh\\nexit 1\\n' > dead; chmod +x dead
    leitai match --game gomoku ./dead,proto=gomocup runs --depth 1
    `);
  await site.shell("leitai sprt patterns runs --elo1 50 --seed 1");
  await withPage(browser, site.link, async (page) => {
    await page.getByRole("row").getByText("Failed").waitFor();
    await page.getByRole("row").getByText("Broken").waitFor();
    await page.getByRole("link", { name: "dead against runs" }).click();
    await stateIs(page, "Broken");
    assert.equal(await page.getByRole("button", { name: "Resume" }).count(), 0);
  });
});
