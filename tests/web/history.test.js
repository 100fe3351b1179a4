// The pages about an engine's life: histories, bisections, ratings, and tests of a branch.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { SOURCE, Site, eventually, siteFor } from "../support/site.js";
import { chartOf, launchBrowser, tableOf, withPage } from "./browser.js";

const RANGE = "eng,git=repo,ref=main~4..main,build=sh\tbuild.sh --game gomoku --depth 1";
const site = new Site();
let browser;

before(async () => {
  const { status, said } = await site.shell(`
    ${SOURCE}/tests/fakes/graded_repository.sh repo Start Rename 'Weaken <b>it</b>' Rename Slow
    git -C repo branch 'a,b={c}$(d)' main~4`);
  assert.equal(status, 0, said);
  fs.writeFileSync(
    `${site.folder}/repositories.toml`,
    '[mine]\nengine = "eng,git=repo,build=sh build.sh"\nbase = "main"\ngame = "gomoku"\ndepth = 1\nelo1 = 100\n',
  );
  await site.serve("coordinator --listen 0 --http 0 --repositories repositories.toml");
  site.start(`worker --slots 1 --allow-programs ${site.there}`);
  browser = await launchBrowser();
});
after(() => Promise.all([site.close(), browser?.close()]));

const post = (route, body) =>
  site.request(`/api/v1/${route}`, { body, token: site.token("admin") });
const pageOf = (path) => site.link.replace("/#/?", `/#${path}?`);
async function finished(line) {
  const { id } = await site.ask(`${line} --detach ${site.there}`);
  await site.start(`job watch ${id} ${site.there}`).ended;
  return site.ask(`job show ${id}`);
}

test("a history is charted with its changes, and a point leads to its games", async () => {
  const job = await finished(
    `history ${RANGE} --games 60 --depths 4 --max-time 200ms --max-slowdown 40%`,
  );
  await withPage(browser, `${site.url}/#/jobs/${job.id}`, async (page) => {
    const [plain, [marked]] = await chartOf(page, "Strength by commit");
    assert.equal(plain.length, 4);
    assert.deepEqual(
      [marked.x, marked.y, marked.yError],
      [2, job.commits[2].elo, job.commits[2].elo_error],
    );
    assert.match(marked.label, /weaker/);
    assert.match((await chartOf(page, "Time to depth by commit"))[1][0].label, /slower/);
    assert.equal((await tableOf(page, "Commits"))[2].at(-1), "Weaken <b>it</b>");

    const canvas = page.getByRole("img", { name: "Strength by commit" });
    const position = await canvas.evaluate((element) => {
      const { x, y } = window.Chart.getChart(element).getDatasetMeta(1).data[0];
      return { x, y };
    });
    await canvas.click({ position });
    await page.waitForURL(`**/#/jobs/${job.commits[2].games_job}/games`);
  });
});

test("a bisection shows its belief, and the ratings every version", async () => {
  const job = await finished(`bisect ${RANGE} --seed 1`);
  await withPage(browser, `${site.url}/#/jobs/${job.id}`, async (page) => {
    const [belief] = await chartOf(page, "Where the loss is believed to lie");
    assert.deepEqual(
      belief.map(({ y }) => y > 95),
      [false, true, false, false],
    );

    await page.getByRole("link", { name: "Ratings" }).click();
    const [{ standings }] = (await site.ask("ratings")).lists;

    assert.deepEqual(
      (await tableOf(page, "Ratings")).map((row) => row[1]),
      standings.map(({ name }) => name),
    );
    await page.getByLabel("Rated 0").fill(standings[0].commit.slice(0, 7));
    await page.keyboard.press("Enter");
    await page.getByText(`${standings[0].name} is 0`).waitFor();
  });
});

test("a branch is tested from a form, found by search, and run again with a change", () =>
  withPage(
    browser,
    pageOf("/"),
    async (page) => {
      await page.getByRole("link", { name: "Test a branch" }).click();
      await page.getByLabel("Branch, tag or commit").fill("nowhere");
      await page.getByLabel("Note").fill("is the old one better");
      await page.getByRole("button", { name: "Start the test" }).click();
      await page.getByText(/no commit 'nowhere'/).waitFor();
      await page.getByLabel("Branch, tag or commit").fill("a,b={c}$(d)");
      await page.getByRole("button", { name: "Start the test" }).click();
      await page.getByText(/a,b=\{c\}\$\(d\).* is stronger than main/).waitFor();
      const first = await site.ask("job show");

      await page.getByRole("link", { name: "Jobs" }).click();
      await page.getByLabel("Search").fill("OLD ONE");
      await page.keyboard.press("Enter");
      await eventually(async () => (await tableOf(page, "Jobs")).length === 1);
      await page.getByLabel("State").selectOption("failed");
      await page.getByText("No job matches.").waitFor();
      await page.goBack();
      await page.getByRole("link", { name: /against main/ }).click();

      await page.getByRole("link", { name: "Run again" }).click();
      await page.getByText("Options").click();
      await page.getByLabel("elo1", { exact: true }).fill("90");
      await page.getByRole("button", { name: "Start the job" }).click();
      await page.getByText(/\[0, 90\]/).waitFor();
      const second = await site.ask("job show");
      assert.deepEqual(second.engines, first.engines);
    },
    { expected: /status of 400/ },
  ));

test("the page can name no other program, file or command", async () => {
  for (const ref of [
    "WORKTREE",
    "--output=x",
    "main,build=touch x",
    "main..main",
    "HEAD:build.sh",
    "~/x",
    "",
  ]) {
    const { status, text } = await post("tests", { repository: "mine", ref });
    assert.equal(status, 400, `${ref}: ${text}`);
  }
  for (const body of [{ repository: site.folder }, { build: "id" }, { openings: "/etc/hostname" }])
    assert.equal((await post("tests", { repository: "mine", ref: "main~1", ...body })).status, 400);
  assert.doesNotMatch((await site.request("/api/v1/repositories")).text, /build|leitai-test/);
  assert.equal(
    (await site.request("/api/v1/tests", { body: { repository: "mine", ref: "main~1" } })).status,
    401,
  );

  const { id } = await finished("match patterns runs --games 2");
  for (const job of [
    'engines = ["/bin/sh", "runs"]',
    'each = "file=/etc/hostname"',
    'openings = "/etc/hostname"',
  ]) {
    const { status, text } = await post(`jobs/${id}/rerun`, { job });
    assert.deepEqual([status, /keeps this as it is/.test(text)], [400, true], text);
  }
  const review = await finished(`review ${id} --depth 1`);
  const job = 'kind = "review"\njudge = "/bin/sh"';
  assert.match((await post(`jobs/${review.id}/rerun`, { job })).text, /keeps this as it is/);
});

test("a wrong file of repositories stops the coordinator, and names the line", async (context) => {
  const other = siteFor(context);
  for (const [text, error] of [
    ['\n[mine]\nengine = "eng"', /list.toml:2: mine: it needs one engine with git=/],
    ['[mine]\nengine = "eng,git=."\ntc = "soon"', /list.toml:3: tc/],
    ['engine = "eng,git=."', /list.toml:1: each repository is a table/],
  ]) {
    fs.writeFileSync(`${other.folder}/list.toml`, text);
    await assert.rejects(
      other.run("coordinator --listen 0 --http 0 --repositories list.toml"),
      error,
    );
  }
});
