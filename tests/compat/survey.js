// Asks this build for all that it offers to programs. What a release offered is kept under
// tests/data/formats, and every later build must offer it too.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { flagsIn, helpTexts } from "../manual/help.js";
import { SOURCE, eventually } from "../support/site.js";

// Their keys are data.
const MAPS = ["endings", "settings", "rules", "scores", "weights", "terms", "discarded_units"];

/** "standings[].elo: number", for each value that is there. */
function keysOf(value, place = "") {
  if (Array.isArray(value))
    return [`${place}[]`, ...value.flatMap((item) => keysOf(item, `${place}[]`))];
  if (value === null) return [place];
  if (typeof value !== "object" || MAPS.some((map) => place.endsWith(`.${map}`)))
    return [place, `${place}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => keysOf(inner, `${place}.${key}`));
}

/** Makes the programs that commands and job files name: a repository, and an engine with weights. */
export async function addPrograms(site) {
  const { status, said } = await site.shell(
    `${SOURCE}/tests/fakes/graded_repository.sh repo Start Weaken Document && git -C repo tag v1 main~1
    mkdir trained && cp ${SOURCE}/tests/fakes/trained_engine.py trained/engine.py && echo 50 >trained/net.txt`,
    { GIT_AUTHOR_DATE: "@1000000000 +0000", GIT_COMMITTER_DATE: "@1000000000 +0000" },
  );
  assert.equal(status, 0, said);
}

/** What a command prints with --json. A test that did not pass has a status of its own. */
async function askOfTest(site, command) {
  return JSON.parse(
    await site.run(`${command} --json`).catch((error) => error.stdout || Promise.reject(error)),
  );
}

const RANGE = "eng,git=repo,ref=main~2..main,build=sh\tbuild.sh --game gomoku --depth 1";

const COMMANDS = [
  "match patterns runs --games 20 --seed 1",
  "sprt patterns random --elo1 90 --seed 1",
  "speed --game xiangqi classic classic,threats=on --depths 1-2 --max-samples 20 --budget 1s",
  "selfplay --game xiangqi classic --depth 1 --games 60 --seed 1",
  "fit 4 --output fitted.toml",
  "tune runs --param two=1..99 --games 4",
  "job list",
  "job show 1",
  "job pause 1",
  "job set 1 --share 2",
  "job delete 5",
  "analyze patterns --moves h8",
  "analyze classic --game xiangqi --depth 2",
  "judge --moves h2e2",
  "judge games.pgn",
  "perft --depth 1",
  "stats --pentanomial 1,2,3,4,5 --elo0 0 --elo1 5",
  "stats --elo0 0 --elo1 5",
  "stats games.pgn",
  "openings generate --count 2 --seed 1",
  "openings check games.pgn --opening-plies 3 --game gomoku",
  "engines",
  "engines check pbrain-leitai,arg=runs --game gomoku",
  "token issue one --role reader",
  "token list",
  "token revoke one",
  "workers quarantine one",
  "workers release one",
  "backup copy",
  "best --game gomoku runs,two={5,50,90} --max-games 24 --seed 1",
  "suite --game xiangqi classic classic,threats=on --depth 2",
  "review 4 --judge classic --depth 2 --games 4",
  "match patterns runs --games 4 --rule {standard,renju} --seed 1",
  "sprt --game gomoku classic random --depth 1 --then depth=2 --elo1 90 --seed 1",
  `history ${RANGE} --games 40 --depths 2 --max-time 100ms --max-slowdown 900%`,
  `bisect ${RANGE} --seed 1`,
  "evolve trained/engine.py --game gomoku --depth 1 --weights net.txt --generations 1 --positions 100 " +
    "--elo1 100 --match-games 20 --seed 1 --trainer echo\t10\t>$LEITAI_OUTPUT",
  "ratings",
];

const LINE = { game: "xiangqi", moves: ["h2e2"] };
const ROUTES = [
  ["session"],
  ["jobs"],
  ["jobs/1"],
  ["jobs/1/games?engine=runs&result=win&reason=five&after=1&limit=5"],
  ["jobs/1/games/1"],
  ["jobs/4/games/1/review"],
  ["jobs/4/games/1/analysis?engine=classic&ply=10"],
  ["ratings?jobs=1,2"],
  ["workers"],
  ["engines"],
  ["judge", LINE],
  [
    "analyze",
    { ...LINE, engine: "classic", settings: { threats: "on" }, movetime: 1, depth: 1, seed: 1 },
  ],
  ["records/read", "1. h2e2"],
  [
    "records/write",
    { ...LINE, first: "a", second: "b", result: "1-0", format: "pgn", notation: "wxf" },
  ],
  [
    "jobs",
    { job: 'engines = ["patterns", "runs"]\nrequire = ["none"]', book: "h8", request_id: "a" },
  ],
  ["jobs/6/pause", {}],
  ["jobs/6/resume", {}],
  ["jobs/6/cancel", {}],
  ["jobs/6/book"],
  ["jobs/6/rerun", { job: "games = 2" }],
  ["text?encoding=gbk", "h2e2"],
  ["sign-out", {}],
];

/** Lists of names, by what offers them. */
export async function survey(site) {
  const offers = {};
  await addPrograms(site);
  const note = (source, names) => (offers[source] = [...new Set(names)].sort());
  for (const [words, help] of Object.entries(await helpTexts(site)))
    note(`leitai ${words} --help`, [...flagsIn(help), ...(help.match(/\$LEITAI_\w+/g) ?? [])]);
  for (const command of COMMANDS) {
    note(`leitai ${command} --json`, keysOf(await askOfTest(site, command)));
    if (command === COMMANDS[0]) await site.run("job export 1 --output games.pgn");
  }
  for (const job of [1, 4])
    note(`leitai job export ${job} --format jsonl`, keysOf((await site.games(job))[0]));
  note("samples", keysOf(JSON.parse((await site.run("job export 4 --samples")).split("\n")[0])));
  note(
    "columns",
    (await site.run("job export 1 --format csv"))
      .split(/\r?\n/)[0]
      .split(",")
      .map((name, i) => `${i} ${name}`),
  );
  for (const { game, name, settings } of (await site.ask("engines")).engines)
    note(
      `settings of ${game} ${name}`,
      settings.map((setting) => setting.name),
    );

  await site.serve();
  site.start(`worker --slots 1 ${site.there}`);
  await eventually(async () => (await site.ask("workers")).workers.length > 0);
  note("leitai workers --json", keysOf(await site.ask("workers")));
  await eventually(async () => (await site.request("/api/v1/workers")).json.rates.length > 0);
  const token = site.token("admin");
  let posted;
  for (const [route, body] of [...ROUTES, ["sign-in", { secret: token }]]) {
    // "jobs/6" stands for the job that was posted, whatever its number.
    const target = route.replace("jobs/6", `jobs/${posted}`);
    const { status, json = {} } = await site.request(`/api/v1/${target}`, { body, token });
    if (route === "jobs" && body) posted = json.id;
    note(`${body ? "POST" : "GET"} /api/v1/${route}`, [`status ${status}`, ...keysOf(json)]);
  }
  note("/metrics", (await site.request("/metrics")).text.match(/^leitai_\w+/gm));
  return offers;
}

/** Whether `job export` has games for the job. A workflow's are its jobs'. */
export const hasOwnGames = (job) => job.games > 0 && !job.jobs;

/** Of the file that is the job's result, such as weights or a book. */
export async function resultHash(site, id) {
  await site.run(`job report ${id} --output result`);
  return createHash("sha256")
    .update(fs.readFileSync(`${site.folder}/result`))
    .digest("hex");
}

/** What each job file in a folder comes to: its terms, and its games where those are fixed. */
export async function playJobFiles(site, folder) {
  const played = {};
  fs.cpSync(folder, site.folder, { recursive: true });
  await addPrograms(site);
  for (const file of fs
    .readdirSync(folder)
    .filter((name) => name.endsWith(".toml"))
    .sort()) {
    const job = await askOfTest(site, `run ${file}`);
    const terms = [
      "kind",
      "name",
      "state",
      "game",
      "rules",
      "seed",
      "priority",
      "share",
      "require",
      "model",
      "elo0",
      "elo1",
      "alpha",
      "beta",
      "lag",
      "parameters",
    ];
    played[file] = {
      ...Object.fromEntries(terms.filter((key) => key in job).map((key) => [key, job[key]])),
      engines: job.engines.map(({ name, builtin, depth, nodes, movetime, tc, settings }) => ({
        name,
        builtin,
        depth,
        nodes,
        movetime,
        tc,
        settings: ["modern", "neural"].includes(builtin) ? {} : settings,
      })),
      games: !hasOwnGames(job)
        ? []
        : (await site.games(job.id)).map(
            (game) => `${game.first} ${game.moves.join("")} ${game.result} ${game.reason}`,
          ),
    };
  }
  return played;
}
