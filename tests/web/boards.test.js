// Replays, what an engine sees, and play, in a browser.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Site, eventually } from "../support/site.js";
import { chartOf, downloadBy, launchBrowser, tableOf, withPage } from "./browser.js";

const site = new Site();
let browser;

before(async () => {
  await site.serve();
  browser = await launchBrowser();
});
after(() => Promise.all([site.close(), browser?.close()]));

const pointsOf = (page, kind) =>
  page.locator(`.board .${kind}`).evaluateAll((all) => all.map((shape) => shape.dataset.point));
const atPly = (page, ply, all = ply) =>
  page.locator(".counter").getByText(`${ply} / ${all}`, { exact: true }).waitFor();
const playUrl = (query) => `${site.url}/#/play?${new URLSearchParams(query)}`;
const analysisOf = async (page) => {
  await page.locator('.insight [aria-busy="false"]').waitFor();
  return page.locator(".insight");
};

/** Clicks where a point is, on a board that is not turned. */
async function touch(page, point, rows) {
  const [column, row] = [point.charCodeAt(0) - 97, rows - Number(point.slice(1))];
  const { x, y } = await page
    .locator(".board svg")
    .evaluate(
      (board, place) => new DOMPoint(...place).matrixTransform(board.getScreenCTM()).toJSON(),
      [100 * column, 100 * row],
    );
  await page.mouse.click(x, y);
}

test("a Xiangqi game is replayed by keyboard, explained, linked to and saved", async () => {
  const { id } = await site.ask(
    "match --game xiangqi classic classic,threats=on --depth 2 --games 2 --seed 1",
  );
  const [game] = await site.games(id);
  const all = game.moves.length;
  await withPage(browser, `${site.url}/#/jobs/${id}/games/1`, async (page) => {
    await atPly(page, all);
    await page.keyboard.press("Home");
    assert.equal((await pointsOf(page, "piece")).length, 32);
    assert.match(await page.locator(".board").textContent(), /楚河漢界車馬象士將/);
    assert.equal(await page.locator('.piece[data-point="e0"]').textContent(), "帥");
    await page.keyboard.press("ArrowRight");
    const pieces = await pointsOf(page, "piece");
    assert.ok(
      pieces.includes(game.moves[0].slice(2)) && !pieces.includes(game.moves[0].slice(0, 2)),
    );

    const rows = await tableOf(page, "Moves");
    assert.deepEqual(
      rows.map((row) => row[1]),
      game.moves,
    );
    assert.deepEqual(rows[0].slice(2, 4), ["opening", ""]);
    assert.equal(rows[10][3], "2");
    const [red, black] = await chartOf(page, "Score for Red");
    assert.deepEqual(
      [red[0].x, red[0].y, black[0].x, black[0].y + game.scores[9]],
      [9, game.scores[8], 10, 0],
    );

    await page.locator(".moves tbody tr").nth(11).click();
    await page.waitForURL(/ply=12$/);
    await page.reload();
    await atPly(page, 12, all);
    await page.getByText("What the engine sees").click();
    await analysisOf(page);
    const terms = Object.fromEntries(await tableOf(page, "Evaluation by term"));
    const { score } = await site.ask(
      `analyze --game xiangqi classic --depth 0 --moves ${game.moves.slice(0, 12)}`,
    );
    assert.deepEqual(Object.keys(terms), ["Material", "Mobility", "Before any search"]);
    assert.equal(Number(terms["Before any search"].replace("−", "-")), score);
    assert.equal(await page.locator(".insight dd").nth(2).innerText(), "2");
    assert.match(
      await page.locator("#variation").innerText(),
      /^Principal variation: (\w{4} ?){2,}$/,
    );
    assert.ok((await page.locator(".board .arrow").count()) >= 2);

    const record = await downloadBy(page, "Save record");
    assert.ok((await site.run(`job export ${id}`)).startsWith(record.buffer.toString()));
    const picture = await downloadBy(page, "Save picture");
    assert.deepEqual(
      [picture.name, picture.buffer.toString("latin1", 1, 4)],
      [`job-${id}-game-1-12.png`, "PNG"],
    );
    assert.ok(picture.buffer.length > 20_000);
  });
});

test("a Gomoku game shows numbered stones, its winning line, and each cell's weight", async () => {
  const { id } = await site.ask("match patterns runs --games 2 --seed 1");
  const [game] = await site.games(id);
  await withPage(browser, `${site.url}/#/jobs/${id}/games/1`, async (page) => {
    await atPly(page, game.moves.length);
    assert.deepEqual(await pointsOf(page, "stone"), game.moves);
    assert.equal(await page.locator(".stone").last().textContent(), String(game.moves.length));
    assert.equal((await page.locator(".winning").getAttribute("d")).split("L").length, 5);

    await page.locator(".moves tbody tr").nth(7).click();
    assert.equal(await page.locator(".winning").count(), 0);
    await page.getByText("What the engine sees").click();
    for (const engine of ["patterns", "runs"]) {
      await page.getByLabel("Engine").selectOption({ label: `${engine}, as in this job` });
      await analysisOf(page);
      const { scores, move } = await site.ask(
        `analyze ${engine} --moves ${game.moves.slice(0, 8)}`,
      );
      const cells = await page
        .locator(".heat")
        .evaluateAll((all) =>
          all.map((cell) => [cell.dataset.point, cell.querySelector("text").textContent]),
        );
      assert.deepEqual(
        cells.map(([point]) => point),
        Object.keys(scores),
      );
      for (const [point, text] of cells)
        assert.ok(scores[point] >= 10_000 || text === String(scores[point]));
      assert.deepEqual(await pointsOf(page, "chosen"), [move]);
    }
  });
});

test("Renju's forbidden point is marked, loses, and can be taken back", () =>
  withPage(
    browser,
    playUrl({ game: "gomoku", rule: "renju", moves: "h8 a1 i8 a3 g9 a5 g10 a7" }),
    async (page) => {
      await atPly(page, 8);
      assert.deepEqual(await pointsOf(page, "forbidden"), ["g8"]);
      await touch(page, "g8", 15);
      await page.getByText("0-1 · White wins · Double three").waitFor();
      await page.getByRole("button", { name: "Undo" }).click();
      await page.getByText("Black to move · Forbidden: g8").waitFor();
    },
  ));

test("a forced win is drawn as a line", () =>
  withPage(
    browser,
    playUrl({ game: "gomoku", moves: "e8 d8 f8 a1 g8 a15 h9 o1 h10 o15" }),
    async (page) => {
      await page.getByText("What the engine sees").click();
      await analysisOf(page);
      const line = await pointsOf(page, "foreseen");
      assert.equal(
        await page.locator("#variation").innerText(),
        `Forced win in ${line.length} plies: ${line.join(" ")}`,
      );
      assert.equal(
        (await site.ask(`judge --game gomoku --moves e8,d8,f8,a1,g8,a15,h9,o1,h10,o15,${line}`))
          .result,
        "1-0",
      );
    },
  ));

test("a person plays an engine by pointer, keys and typing, and saves and loads the game", () =>
  withPage(
    browser,
    playUrl({ time: 0.1 }),
    async (page) => {
      await atPly(page, 0);
      await touch(page, "h2", 9);
      assert.equal(await page.locator(".target").count(), 12);
      await touch(page, "e2", 9);
      await atPly(page, 2);
      // From e2, which was touched last: the horse on h0 to g2.
      for (const key of "ArrowRight ArrowRight ArrowRight ArrowDown ArrowDown Enter ArrowLeft ArrowUp ArrowUp Enter".split(
        " ",
      ))
        await page.keyboard.press(key);
      await atPly(page, 4);
      await page.getByRole("button", { name: "Undo" }).click();
      await atPly(page, 2);

      await page.getByLabel("Type a move").fill("a0a5");
      await page.keyboard.press("Enter");
      await page.getByRole("alert").getByText("a0a5 is illegal").waitFor();
      await page.getByLabel("Type a move").fill("马八进七");
      await page.keyboard.press("Enter");
      await atPly(page, 4);
      const moves = await tableOf(page, "Moves");
      assert.deepEqual([moves[0][1], moves[2][1]], ["h2e2", "b0c2"]);

      await page.getByLabel("Format").selectOption({ label: "PGN (Chinese)" });
      const record = await downloadBy(page, "Save record");
      assert.match(record.buffer.toString(), /炮二平五/);
      await page.getByLabel("Game", { exact: true }).selectOption("gomoku");
      await page.getByRole("button", { name: "New game" }).click();
      await atPly(page, 0);
      await touch(page, "h8", 15);
      await atPly(page, 2);
      await page.locator("input[type=file]").setInputFiles({ ...record, mimeType: "text/plain" });
      await atPly(page, 4);
      assert.deepEqual(await tableOf(page, "Moves"), moves);
    },
    { expected: /status of 400/ },
  ));

test("a loaded record keeps its players and result, and undo counts every press", () =>
  withPage(browser, playUrl({}), async (page) => {
    const game = (red, moves) => `[Red "${red}"]\n[Black "乙"]\n[Result "0-1"]\n\n${moves} 0-1\n\n`;
    const buffer = Buffer.from(game("first", "1. b0c2") + game("甲", "1. h2e2 h9g7 2. h0g2 i9h9"));
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "two.pgn", mimeType: "text/plain", buffer });
    await page.getByLabel("two.pgn").selectOption("1");
    await atPly(page, 4);
    await page.getByText("Recorded result: 0-1").waitFor();
    assert.match(
      (await downloadBy(page, "Save record")).buffer.toString(),
      /"甲"\].*"乙"\].*Result "0-1"/s,
    );
    await page
      .getByRole("button", { name: "Undo" })
      .evaluate((undo) => [1, 2, 3].forEach(() => undo.click()));
    await atPly(page, 1);
    await page.getByText("Black to move", { exact: true }).waitFor();

    await page.getByLabel("FEN").fill("3k5/9/9/9/9/9/9/9/R8/4K4 b");
    await page.getByRole("button", { name: "New game" }).click();
    await atPly(page, 0);
    assert.deepEqual(await pointsOf(page, "piece"), ["d9", "a1", "e0"]);
  }));

test("two engines play move by move, and then to the end", () =>
  withPage(
    browser,
    playUrl({ game: "gomoku", size: 9, first: "patterns", second: "random", time: 0.1 }),
    async (page) => {
      for (const ply of [1, 2]) {
        await page.getByRole("button", { name: "One move" }).click();
        await atPly(page, ply);
      }
      await page.getByRole("button", { name: "Undo" }).click();
      await atPly(page, 1);
      await page.getByRole("button", { name: "Play to the end" }).click();
      await page.getByText("1-0 · Black wins · Five").waitFor();
      const stones = await pointsOf(page, "stone");
      await eventually(() => page.url().includes(stones.join("+")));
      await page.reload();
      await atPly(page, stones.length);
    },
  ));

test("a check is shown, and a record that ends in a repetition keeps its result", () =>
  withPage(browser, playUrl({ fen: "3k5/9/9/9/9/9/9/9/R8/4K4 w", moves: "a1a9" }), async (page) => {
    await page.getByText("Black to move · Check").waitFor();
    assert.deepEqual(await pointsOf(page, "check"), ["d9"]);

    const moves = "1. h0g2 h9g7 2. g2h0 g7h9 3. h0g2 h9g7 4. g2h0 g7h9";
    const buffer = Buffer.from(`[Red "a"]\n[Black "b"]\n[Result "1-0"]\n\n${moves} 1-0\n`);
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "a.pgn", mimeType: "text/plain", buffer });
    await page.getByText("Recorded result: 1-0. By the rules here: ½-½").waitFor();
    assert.match((await downloadBy(page, "Save record")).buffer.toString(), /Result "1-0"/);
  }));

test("an engine as in its job chooses the moves and scores of its game, in tuning too", async () => {
  for (const command of [
    "match --game gomoku patterns runs --games 2",
    "match --game gomoku modern classic --nodes 400 --games 2",
    "tune classic --param horse_value=100..600 --depth 2 --games 200 --max-plies 40",
  ]) {
    const { id } = await site.ask(`${command} --seed 1`);
    const game = (await site.games(id)).at(-1);
    for (let ply = game.opening_plies; ply < Math.min(game.moves.length, 30); ++ply) {
      const query = new URLSearchParams({ ply, engine: ply % 2 === 0 ? game.first : game.second });
      const { json, text } = await site.request(
        `/api/v1/jobs/${id}/games/${game.number}/analysis?${query}`,
      );
      assert.deepEqual(
        [json?.move, json?.score, json?.differences],
        [game.moves[ply], game.scores[ply], []],
        text,
      );
    }
  }
  const { id } = await site.ask("match modern classic --movetime 5ms --games 2 --max-plies 14");
  await withPage(browser, `${site.url}/#/jobs/${id}/games/1?ply=10`, async (page) => {
    await page.getByText("What the engine sees").click();
    await page.getByText("This differs from the job. It played on a clock").waitFor();
  });
});

test("Next game and Previous game keep the list's filter", async () => {
  const { id } = await site.ask("match patterns runs --games 40 --seed 1");
  const draws = (await site.games(id)).filter(({ result }) => result === "1/2-1/2");
  await withPage(browser, `${site.url}/#/jobs/${id}/games?result=1/2-1/2`, async (page) => {
    const shows = ({ number }) =>
      page.getByRole("heading", { name: new RegExp(`Game ${number}$`) }).waitFor();
    await page.getByRole("link", { name: `Game ${draws[0].number}`, exact: true }).click();
    await shows(draws[0]);
    assert.equal(await page.getByRole("link", { name: "Previous game" }).count(), 0);
    for (const [step, game] of [
      ["Next", draws[1]],
      ["Next", draws[2]],
      ["Previous", draws[1]],
    ]) {
      await page.getByRole("link", { name: `${step} game` }).click();
      await shows(game);
    }
    await page.getByRole("link", { name: `Job ${id}` }).click();
    assert.equal((await tableOf(page, "Games")).length, draws.length);
  });
});

test("on a phone, a game's status and a list's results are in view", async () => {
  const { id } = await site.ask("match patterns runs,kills=fours,two=51 --games 2 --seed 1");
  const places = {
    play: "#outcome",
    [`jobs/${id}/games/1`]: "#outcome",
    [`jobs/${id}/games`]: 'td:text-matches("^(1-0|0-1|½-½)$")',
    "": ".result",
  };
  const visit = async (page) => {
    for (const [path, selector] of Object.entries(places)) {
      await page.goto(`${site.url}/#/${path}`);
      await page.reload();
      const { x, y, width, height } = await page.locator(selector).first().boundingBox();
      assert.ok(x + width <= 360 && y + height <= 640, `${path}: ${[x, y, width, height]}`);
    }
  };
  await withPage(browser, site.url, visit, { viewport: { width: 360, height: 640 } });
});
