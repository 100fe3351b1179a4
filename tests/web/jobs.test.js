// The pages about jobs and workers, in a browser.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { Site, eventually, siteFor } from "../support/site.js";
import { chartOf, launchBrowser, tableOf, withPage } from "./browser.js";

const HOSTILE = "<script>alert(1)</script><img/src=x/onerror=alert(2)>";
const site = new Site();
let browser;

before(async () => {
  await site.serve();
  site.start(`worker --slots 1 --name <b>node</b> --allow-programs ${site.there}`);
  browser = await launchBrowser();
});
after(() => Promise.all([site.close(), browser?.close()]));

const play = (line) => site.ask(`${line} ${site.there}`);
const gamesShown = async (page) =>
  Number(
    /([\d,]+) (of|games)/.exec(await page.locator("#progress").innerText())[1].replaceAll(",", ""),
  );

test("a tournament is started, followed live, paused, resumed and cancelled", () =>
  withPage(browser, site.link, async (page) => {
    await page.getByRole("link", { name: "New job" }).click();
    assert.doesNotMatch(page.url(), /sign-in/);
    await page
      .getByLabel("Job file")
      .fill('depth = 3\ngames = 1000000\nengines = ["classic,threats={off,on}", "random"]');
    await page.reload();
    await page.getByRole("button", { name: "Start the job" }).click();
    await tableOf(page, "Ratings");
    const early = await gamesShown(page);
    await eventually(async () => (await gamesShown(page)) > early + 30);

    await page.getByRole("button", { name: "Pause" }).click();
    await page.locator("#progress").getByText("Paused").waitFor();
    const job = await site.ask("job show");
    assert.equal(await gamesShown(page), job.games);
    const written = (elo) => (elo > 0 ? "+" : "-") + Math.abs(elo).toFixed(1);
    assert.deepEqual(
      (await tableOf(page, "Ratings")).map((row) => [row[1], row[2].replace(/^[<>~] /, "")]),
      job.standings.map((row) => [row.name, written(row.elo)]),
    );
    await eventually(
      async () =>
        (await chartOf(page, "Ratings with their 95% intervals"))[0][0].x === job.standings[0].elo,
    );
    const [bars] = await chartOf(page, "Ratings with their 95% intervals");
    assert.deepEqual(
      bars.map((point) => point.xError ?? null),
      job.standings.map((row) => row.elo_error),
    );
    assert.deepEqual(
      (await chartOf(page, "Elo / Nodes/s"))[0].map((point) => point.x),
      job.standings.map((row) => row.nps).filter(Boolean),
    );
    const names = job.standings.map((row) => row.name);
    const cross = await tableOf(page, "Cross table");
    for (const { engine, opponent, wins, draws, games } of job.pairings)
      assert.equal(
        cross[names.indexOf(engine)][2 + names.indexOf(opponent)],
        `${wins + draws / 2}/${games}`,
      );

    await page.getByRole("button", { name: "Resume" }).click();
    await eventually(async () => (await gamesShown(page)) > job.games);
    await page.getByRole("link", { name: "Workers" }).click();
    assert.equal((await tableOf(page, "Workers"))[0][0], "<b>node</b>");
    await page.getByRole("columnheader", { name: "Mean games/s" }).waitFor();
    await eventually(async () =>
      (await chartOf(page, "The fleet's games per second"))[0].some(({ y }) => y > 0),
    );
    await page.goBack();
    await page.getByRole("button", { name: "Cancel" }).click();
    await page.locator("#progress").getByText("Cancelled").waitFor();
    await page.getByRole("link", { name: "Jobs" }).click();
    assert.match((await tableOf(page, "Jobs"))[0][2], /Cancelled/);
  }));

test("a book in Big5 is loaded as its text", () =>
  withPage(browser, site.link, async (page) => {
    await page.getByRole("link", { name: "New job" }).click();
    await page.getByLabel("Job file").waitFor();
    const book = new URL("../data/records/big5.pgn", import.meta.url).pathname;
    await page.locator("input[type=file]").last().setInputFiles(book);
    await eventually(async () =>
      /炮二平五/.test(await page.locator("textarea").last().inputValue()),
    );
  }));

test("every example on the form is a job that starts", () =>
  withPage(browser, site.link, async (page) => {
    await page.getByRole("link", { name: "New job" }).click();
    for (const game of ["xiangqi", "gomoku"]) {
      for (const kind of ["tournament", "sprt", "speed", "selfplay", "tune", "generate"]) {
        await page.getByLabel("Game", { exact: true }).selectOption(game);
        await page.getByLabel("Kind").selectOption(kind);
        const job = `require = ["nobody"]\n${await page.getByLabel("Job file").inputValue()}`;
        const { json, text } = await site.request("/api/v1/jobs", {
          body: { job },
          token: site.token("admin"),
        });
        assert.deepEqual([json?.game, json?.kind], [game, kind], text);
      }
    }
  }));

test("a test shows its ratio, a speed job its depths, and a tuning job its paths", async () => {
  const sprt = await play("sprt patterns random --elo0 0 --elo1 50 --seed 1");
  const speed = await play(
    "speed --game xiangqi classic classic,threats=on --depths 1-2 --max-time 1s",
  );
  const tune = await play("tune runs --param two=1..200 --games 60 --seed 1");
  const selfplay = await play("selfplay runs --games 10");
  await withPage(browser, `${site.url}/#/jobs/${sprt.id}`, async (page) => {
    const [path] = await chartOf(page, "The log-likelihood ratio between its bounds");
    assert.deepEqual(
      [path[0], path.at(-1)],
      [
        { x: 0, y: 0 },
        { x: sprt.games / 2, y: sprt.llr },
      ],
    );
    assert.ok(path.at(-2).y < sprt.upper_bound && sprt.llr > sprt.upper_bound);
    assert.equal(await page.getByRole("button", { name: /Pause|Resume|Cancel/ }).count(), 0);

    await page.goto(`${site.url}/#/jobs/${speed.id}`);
    assert.deepEqual(
      (await chartOf(page, "Time")).flat().map(({ y }) => y),
      speed.depths.map((row) => row.seconds),
    );
    assert.deepEqual(
      (await chartOf(page, "Nodes/s")).flat().map(({ y }) => y),
      speed.depths.map((row) => row.nps),
    );

    await page.goto(`${site.url}/#/jobs/${tune.id}`);
    assert.deepEqual(
      (await chartOf(page, "The path of two"))[0].map(({ y }) => y),
      tune.parameters[0].path,
    );

    await page.goto(`${site.url}/#/jobs/${selfplay.id}/games`);
    await page.getByRole("link", { name: "Report" }).waitFor();
    assert.equal((await tableOf(page, "Games")).length, 10);
    await page.getByRole("link", { name: "Report" }).click();
    await page
      .locator(".answer")
      .getByText(`${selfplay.positions.toLocaleString("en")} positions`)
      .waitFor();
  });
});

test("games are listed by page and by filter", async () => {
  const { id } = await play("match patterns runs --games 120 --seed 1");
  const games = await site.games(id);
  await withPage(browser, `${site.url}/#/jobs/${id}/games`, async (page) => {
    const shows = (wanted) =>
      eventually(
        async () =>
          (await tableOf(page, "Games")).map((row) => row[0]).join() ===
          wanted.map((game) => game.number).join(),
      );
    await shows(games.slice(0, 50));
    for (const [step, wanted] of [
      ["Next", games.slice(50, 100)],
      ["Last", games.slice(70)],
      ["Previous", games.slice(20, 70)],
    ]) {
      await page.getByRole("link", { name: step, exact: true }).click();
      await shows(wanted);
    }
    await page.getByLabel("Engine").selectOption("patterns");
    await page.getByLabel("Result").selectOption("win");
    await shows(
      games.filter(({ first, result }) => result === (first === "patterns" ? "1-0" : "0-1")),
    );
  });
});

test("names and an engine's output stay text, on every page and in the report file", async () => {
  fs.writeFileSync(
    `${site.folder}/engine`,
    `#!/bin/sh\necho '${HOSTILE}' >&2\nexec fake_engine crash\n`,
    { mode: 0o755 },
  );
  const { id } = await site.ask(
    `match --game gomoku ./engine,proto=gomocup,name=<script> runs --depth 1 --games 2 --name ${HOSTILE}`,
  );
  const isText = async (page, text) => {
    await page.getByText(text).first().waitFor();
    assert.equal(await page.locator("main script, main img").count(), 0);
  };
  await withPage(browser, site.url, async (page) => {
    await page.getByRole("link", { name: HOSTILE }).click();
    await page.getByRole("link", { name: "<script>", exact: true }).click();
    await page.getByLabel("Reason").selectOption("crash");
    await isText(page, HOSTILE);
    await page.getByRole("link", { name: "Game 1" }).click();
    await page.getByRole("heading", { name: "Its last exchange" }).waitFor();
    await isText(page, HOSTILE);
    assert.match(await page.locator(".seat").last().innerText(), /<script>/);
  });

  await site.run(`job report ${id} --output report.html`);
  const report = `file://${site.folder}/report.html`;
  await withPage(
    browser,
    report,
    async (page) => {
      assert.deepEqual(
        (await tableOf(page, "Engines")).map((row) => row[0]),
        ["<script>", "runs"],
      );
      await isText(page, HOSTILE);
    },
    { offline: true },
  );
  await withPage(
    browser,
    report,
    async (page) => {
      await page.getByRole("cell", { name: "<script>" }).first().waitFor();
      await isText(page, HOSTILE);
    },
    { javaScriptEnabled: false },
  );
});

test("a phone gets Chinese and the dark theme, and no page is wider than its screen", async () => {
  const { id } = await play(
    "tournament --game xiangqi classic,depth={1,2},threats={off,on} --games 2",
  );
  await withPage(
    browser,
    site.link,
    async (page) => {
      await page.getByRole("heading", { name: "任务" }).waitFor();
      const pages = {
        [`jobs/${id}`]: "交叉表",
        [`jobs/${id}/games`]: "步数",
        [`jobs/${id}/games/1`]: "行棋方分数",
        workers: "槽位",
        "play?game=gomoku": "悔棋",
        new: "任务文件",
        "": "创建时间",
      };
      for (const [path, text] of Object.entries(pages)) {
        await page.goto(`${site.url}/#/${path}`);
        await page.getByText(text).first().waitFor();
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, path);
      }
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(await background(), "rgb(22, 23, 26)");
      await page.getByLabel("主题").selectOption("light");
      await page.getByLabel("语言").selectOption("en");
      await page.reload();
      await page.getByRole("heading", { name: "Jobs" }).waitFor();
      assert.equal(await background(), "rgb(246, 244, 239)");
    },
    { locale: "zh-CN", colorScheme: "dark", viewport: { width: 360, height: 740 } },
  );
});

test("a local run serves its job, and says when it has ended", async (context) => {
  const local = siteFor(context);
  const run = await local.serve("match patterns runs --games 10000000 --concurrency 1 --http 0");
  await withPage(
    browser,
    local.link,
    async (page) => {
      await page.getByText("runs is stronger than patterns").waitFor();
      await page.getByRole("button", { name: "Pause" }).click();
      assert.equal((await run.ended)[0], 130);
      await page.getByText("The run has ended").waitFor();
      await page.locator("#progress").getByText("Paused").waitFor();
    },
    { expected: /ERR_CONNECTION|ERR_EMPTY_RESPONSE/ },
  );
  await local.serve();
  const { jobs } = (await local.request("/api/v1/jobs")).json;
  assert.deepEqual(
    jobs.map((job) => job.state),
    ["paused"],
  );
});

test("behind a proxy's name, nothing shows until a token is given", async (context) => {
  const guarded = siteFor(context);
  await guarded.serve("coordinator --listen 0 --http 0 --http-name leitai.example");
  await withPage(browser, `${guarded.url}/#/workers`, async (page) => {
    await page.getByLabel("Token").fill(guarded.token("admin"));
    await page.keyboard.press("Enter");
    await page.getByText("No worker is connected").waitFor();
    assert.ok(
      !(await page.evaluate(() => JSON.stringify(localStorage))).includes(guarded.token("admin")),
    );
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByText("shows nothing without a token").waitFor();
  });
});
