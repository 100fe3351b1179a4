// The pages for comparing settings, and for finding why an engine is weaker.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Site } from "../support/site.js";
import { chartOf, launchBrowser, tableOf, withPage } from "./browser.js";

const site = new Site();
let browser;

before(async () => {
  await site.serve();
  browser = await launchBrowser();
});
after(() => Promise.all([site.close(), browser?.close()]));

test("a search for the best shows its rounds, and two settings as grids", async () => {
  const job = await site.ask(
    "best --game gomoku runs,two={5,50},three={60,200,900} --within 30 --seed 1",
  );
  await withPage(browser, `${site.url}/#/jobs/${job.id}`, async (page) => {
    const [engines] = await chartOf(page, "Engines in each round");
    assert.deepEqual(
      engines.map(({ y }) => y),
      job.round_engines,
    );
    const [leader] = await chartOf(page, "The leaders after each round");
    assert.deepEqual(
      leader.map(({ y }) => y),
      job.contenders[0].path,
    );
    const cells = await page.locator(".shade").allInnerTexts();
    assert.equal(cells.length, 12);
    const { behind } = job.contenders.find(({ name }) => name === "runs,two=50,three=60");
    assert.equal(Math.abs(Number(cells[1])), Number(behind.toFixed(1)));
  });
});

test("a suite's positions are on the board, with each engine's move", async () => {
  const job = await site.ask("suite --game gomoku modern,nodes=20000 random --seed 1");
  const [problem] = job.problems;
  await withPage(browser, `${site.url}/#/jobs/${job.id}`, async (page) => {
    await page.locator(`a[href$="/positions/1"]`).click();
    const chosen = page.locator(".chosen");
    assert.equal(await chosen.getAttribute("data-point"), problem.best[0]);
    assert.equal(await page.locator(".stone").count(), problem.moves.length);
    const wrong = problem.attempts[1].move;
    await page.getByRole("button", { name: wrong, exact: true }).click();
    assert.equal(await chosen.getAttribute("data-point"), wrong);
    await page.getByRole("link", { name: "Next position" }).click();
    await page.getByText("2 / 24").waitFor();
  });
});

test("a review leads to the replay, which marks the blunders", async () => {
  const match = await site.ask("match --game gomoku patterns runs --games 4 --seed 1");
  const { id, blunders } = await site.ask(`review ${match.id} --nodes 2000`);
  const [{ game, ply, move, best, loss }] = blunders;
  await withPage(browser, `${site.url}/#/jobs/${id}`, async (page) => {
    await page.getByRole("link", { name: `game ${game}, ply ${ply}`, exact: true }).click();
    const rows = await tableOf(page, "Blunders");
    assert.ok(
      rows.some((row) => String(row) === String([ply, move, best, loss.toLocaleString("en")])),
    );
    assert.equal(await page.locator(".stone").count(), ply - 1);
    assert.equal(await page.locator(".moves .blunder").count(), rows.length);
    const judged = (await chartOf(page, "Score for Black")).at(-1);
    assert.deepEqual(
      judged.filter(({ label }) => label).map(({ x }) => String(x)),
      rows.map(([number]) => number),
    );
  });
});

test("the page's form takes a suite as its book, and no judge", async () => {
  const post = (body) => site.request("/api/v1/jobs", { body, token: site.token("admin") });
  const { json } = await post({ job: 'kind = "suite"\nengines = ["runs"]', book: "h8 bm i9;" });
  assert.equal((await site.request(`/api/v1/jobs/${json.id}/book`)).text, "h8 bm i9;\n");
  const refused = await post({ job: 'kind = "review"\njudge = "/bin/true"' });
  assert.match(refused.text, /judge: this names a program or a file/);
  const trained = await post({ job: 'kind = "evolve"\nengines = ["classic"]\ntrainer = "true"' });
  assert.match(trained.text, /trainer: this names a program or a file/);
});
