// The HTTP routes and their guards, without a browser.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { Site, eventually, siteFor } from "../support/site.js";

const site = new Site();
const JOB = { job: 'engines = ["patterns", "runs"]' };
let admin;

before(async () => {
  await site.ask("tournament patterns runs random --games 40 --seed 1 --max-plies 30");
  await site.serve();
  admin = site.token("admin");
});
after(() => site.close());

const statusOf = async (...request) => (await site.request(...request)).status;

test("a job's JSON and its games are those that the commands print", async () => {
  assert.deepEqual((await site.request("/api/v1/jobs/1")).json, await site.ask("job show 1"));
  assert.deepEqual((await site.request("/api/v1/jobs/1/games/77")).json, (await site.games(1))[76]);
  for (const path of ["jobs/99", "jobs/1/games/121", "nothing"])
    assert.equal(await statusOf(`/api/v1/${path}`), 404);
});

test("every filter finds the same games as a search of the export, from either end", async () => {
  const games = await site.games(1);
  const fits = (game, { engine, opponent, result, reason }) =>
    (!reason || game.reason === reason) &&
    [
      [game.first, game.second, "1-0", "0-1"],
      [game.second, game.first, "0-1", "1-0"],
    ].some(
      ([own, other, win, loss]) =>
        (!engine || engine === own) &&
        (!opponent || opponent === other) &&
        (!result || game.result === ({ win, loss, draw: "1/2-1/2" }[result] ?? result)),
    );
  for (const [engine, opponent] of [
    ["", ""],
    ["runs", ""],
    ["patterns", "runs"],
  ]) {
    for (const result of ["", "1-0", "draw", ...(engine ? ["win", "loss"] : [])]) {
      for (const reason of ["", "max_plies", "crash"]) {
        const filter = { engine, opponent, result, reason };
        const wanted = games.filter((game) => fits(game, filter)).map((game) => game.number);
        for (const backward of [false, true]) {
          let found = [];
          for (let more = true; more;) {
            const place = backward ? { before: found[0] ?? 1000 } : { after: found.at(-1) ?? 0 };
            const { json } = await site.request(
              `/api/v1/jobs/1/games?${new URLSearchParams({ ...filter, ...place, limit: 17 })}`,
            );
            const numbers = json.games.map((game) => game.number);
            [found, more] = [backward ? [...numbers, ...found] : [...found, ...numbers], json.more];
          }
          assert.deepEqual(found, wanted, JSON.stringify(filter));
        }
      }
    }
  }
});

test("a change takes the admin's token", async () => {
  const reader = (await site.run("token issue watcher --role reader")).trim();
  for (const path of ["jobs", "jobs/1/pause", "jobs/1/resume", "jobs/1/cancel"]) {
    const by = (token) => statusOf(`/api/v1/${path}`, { body: JOB, token });
    assert.deepEqual(
      [await by(), await by("wrong"), await by(site.token("worker"))],
      [401, 401, 403],
    );
    await eventually(async () => (await by(reader)) === 403);
  }
  assert.equal(await statusOf("/api/v1/jobs/1/cancel", { token: admin }), 405);
  assert.equal((await site.ask("job list")).jobs.length, 1);
});

test("a session ends when it signs out, and when its token is revoked", async () => {
  const secret = (await site.run("token issue guest --role admin")).trim();
  const signIn = () =>
    eventually(
      async () => (await site.request("/api/v1/sign-in", { body: { secret } })).json?.session,
    );
  const roleOf = async (token) => (await site.request("/api/v1/session", { token })).json.role;
  const [first, second] = [await signIn(), await signIn()];
  await site.request("/api/v1/sign-out", { body: {}, token: first });
  assert.deepEqual([await roleOf(first), await roleOf(second)], ["reader", "admin"]);
  await site.run("token revoke guest");
  await eventually(async () => (await roleOf(second)) === "reader");
  assert.ok(!site.link.includes(admin));
});

test("a reader who signs in again and again ends no admin's session", async () => {
  const signIn = async (secret) =>
    (await site.request("/api/v1/sign-in", { body: { secret } })).json.session;
  const reader = (await site.run("token issue eager --role reader")).trim();
  const [own, first] = [await signIn(admin), await signIn(reader)];
  for (let i = 0; i < 100; ++i) await signIn(reader);
  const signedIn = async (token) =>
    (await site.request("/api/v1/session", { token })).json.signed_in;
  assert.deepEqual([await signedIn(own), await signedIn(first)], [true, false]);
});

test("a damaged job hides no other from a list, and can be deleted", async (context) => {
  const other = siteFor(context);
  await other.shell(`for job in 1 2; do leitai selfplay runs --games 3; done
    sqlite3 data/leitai.db 'UPDATE jobs SET spec = substr(spec, 2) WHERE id = 1'`);
  await other.serve();
  const { jobs } = (await other.request("/api/v1/jobs")).json;
  assert.deepEqual(
    jobs.map((job) => job.state),
    ["finished", "failed"],
  );
  assert.match(jobs[1].error, /damaged/);
  assert.deepEqual((await other.ask("job list")).jobs, jobs.reverse());
  await other.run("job delete 1");
  assert.equal((await other.ask("job extend 2 --games 5")).games, 8);
});

test("a page from elsewhere gets nothing", async () => {
  for (const path of ["/", "/api/v1/jobs", "/metrics"])
    assert.equal(await statusOf(path, { headers: { Host: "elsewhere.example" } }), 403);
  for (const Origin of ["http://elsewhere.example", "http://127.0.0.1:1", "null"])
    assert.equal(
      await statusOf("/api/v1/jobs", { body: JOB, token: admin, headers: { Origin } }),
      403,
    );
  const { status, headers } = await site.request("/", {
    headers: { Host: "localhost", Origin: "http://localhost" },
  });
  assert.equal(status, 200);
  assert.match(
    headers["content-security-policy"],
    /default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
  );
  assert.equal(await statusOf("/../data/admin.token"), 404);
});

test("where others may reach it, reading takes a token, and a link in a log only reads", async (context) => {
  const open = siteFor(context);
  await open.serve("coordinator --listen 0 --http 0 --http-name leitai.example");
  const { session } = (
    await open.request("/api/v1/sign-in", { body: { secret: open.link.split("=").at(-1) } })
  ).json;
  for (const headers of [{}, { Host: "leitai.example" }, { Origin: "https://leitai.example" }]) {
    const by = async (token, body) =>
      (await open.request("/api/v1/jobs", { headers, token, body })).status;
    assert.deepEqual([await by(), await by(session), await by(session, JOB)], [401, 200, 403]);
  }
  // In a network of its own, so that nothing is exposed.
  const exposed = await open.shell("unshare -rn leitai match patterns runs --http 0.0.0.0:0");
  assert.match(exposed.said, /dashboard: https:/);
});

test("a posted job reaches none of the coordinator's files or programs", async () => {
  for (const job of [
    'engines = ["/bin/sh", "runs"]',
    'engines = ["{runs,./x}", "patterns"]',
    'engines = ["runs,git=.,build=touch ran", "patterns"]',
    'engines = ["runs,run.settings=data/admin.token", "patterns"]',
    'engines = [{engine = "runs", Dir = "."}, "patterns"]',
    'engines = ["neural,network=data/admin.token", "classic"]',
    'engines = ["neural", "neural,pvs=off"]\neach = ["option.Network=data/admin.token"]',
    'kind = "review"\njudge = "/bin/sh"',
    `${JOB.job}\neach = ["file.x=data/admin.token"]`,
    `${JOB.job}\nopenings = "data/admin.token"`,
    'kind = "speed"\nengines = ["classic"]\npositions = "none"',
  ]) {
    const { status, text } = await site.request("/api/v1/jobs", { body: { job }, token: admin });
    assert.equal(status, 400, job);
    assert.match(text, /^job:\d.*names a program or a file/);
  }
  const { text } = await site.request("/api/v1/jobs", {
    body: { job: 'game = "gomoku"\nengines = ["sh", "runs"]' },
    token: admin,
  });
  assert.match(text, /'sh'/);
});

test("a posted job may bring its book, and is safe to send again", async () => {
  const post = (book) =>
    site.request("/api/v1/jobs", { body: { ...JOB, book, request_id: "once" }, token: admin });
  assert.match((await post("h8 i9\nh8 z9")).text, /^book:2: /);
  const { id } = (await post("h8 i9\r\nh8 h9")).json;
  assert.equal((await post("h8 i9\r\nh8 h9")).json.id, id);
  assert.match(await site.run(`job show ${id}`), /2 positions from book/);
  const timing = { job: 'kind = "speed"\nengines = ["classic"]', book: "h2e2" };
  const speed = (await site.request("/api/v1/jobs", { body: timing, token: admin })).json;
  assert.match(
    await site.run(`job report ${speed.id}`),
    /job export \d+ --book --output (\S+)\nleitai speed .*--positions \1/,
  );
});

test("a bad request is told its place and cause", async () => {
  const gomoku = { game: "gomoku", engine: "modern" };
  for (const [path, body, cause] of [
    ["judge", "{", /not a JSON object/],
    ["judge", `{"moves":${"[".repeat(1e5)}${"]".repeat(1e5)}}`, /^moves: /],
    ["judge", { game: "gomoku", move: [] }, /did you mean 'moves'/],
    ["judge", { game: "gomoku", moves: ["h8", "h8"] }, /^move 2: .*taken/],
    ["judge", { game: "gomoku", rules: { size: 99 } }, /size/],
    ["judge", { game: "xiangqi", fen: "9/9" }, /^fen: /],
    ["judge", { game: "xiangqi", moves: Array(5001).fill("a0a1") }, /limited to 5000 plies/],
    ["analyze", { ...gomoku, depth: 2.9 }, /^depth: /],
    ["analyze", { ...gomoku, movetime: 6 }, /^movetime: /],
    ["analyze", { ...gomoku, settings: { hash: 4096 } }, /^hash: /],
    ["analyze", { ...gomoku, engine: "/bin/sh" }, /\/bin\/sh/],
    ["records/read?name=x.pgn", "1. h2e2 h2e2", /^x.pgn:1: /],
    ["records/write", { game: "xiangqi", format: "doc" }, /^format: /],
    ["jobs/1/games?result=win", undefined, /needs an engine/],
    ["jobs/1/games?engine=nobody", undefined, /no engine 'nobody'/],
  ]) {
    const { status, text } = await site.request(`/api/v1/${path}`, { body });
    assert.equal(status, 400, text);
    assert.match(text, cause);
  }
  assert.equal(
    await statusOf("/api/v1/judge", { body: "", headers: { "Content-Length": 5 * 2 ** 20 } }),
    413,
  );
  assert.equal(
    await statusOf("/api/v1/judge", { body: "", headers: { "Content-Encoding": "gzip" } }),
    400,
  );
  assert.equal(await statusOf(`/${"a".repeat(7000)}.js`), 404);
});

test("only so many may wait for an engine, and the other pages answer meanwhile", async () => {
  const think = () =>
    statusOf("/api/v1/analyze", { body: { game: "xiangqi", engine: "modern", movetime: 0.4 } });
  const thoughts = Array.from({ length: 20 }, think);
  assert.equal(await Promise.race(thoughts), 429);
  assert.equal(await statusOf("/api/v1/jobs/1"), 200);
  assert.deepEqual(new Set(await Promise.all(thoughts)), new Set([200, 429]));
});

test("real records load as `leitai judge` reads them", async (context) => {
  const samples = new URL("../../../shared/samples/", import.meta.url);
  if (!fs.existsSync(samples)) return context.skip("../shared is absent");
  for (const name of [
    "xiangqi/chinese-gbk-comments-handicap.pgn",
    "xiangqi/iccs-utf8-multigame.pgn",
    "gomoku/gomocuponline-1x0-16.psq",
  ]) {
    const file = new URL(name, samples);
    const { json } = await site.request("/api/v1/records/read", { body: fs.readFileSync(file) });
    const { games } = await site.ask(`judge ${file.pathname}`);
    assert.deepEqual(
      json.games.map((game) => game.moves),
      games.map((game) => game.moves),
    );
  }
});
