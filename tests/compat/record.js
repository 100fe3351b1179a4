// Records this build's interfaces and a data folder of its format, for later builds to be held to.
// usage: node tests/compat/record.js tests/data/formats/N
// The folder must have jobs/, with job files that use every key that is new. They may name the
// programs of addPrograms.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { SOURCE, Site, filesIn } from "../support/site.js";
import { addPrograms, hasOwnGames, playJobFiles, resultHash, survey } from "./survey.js";

const folder = path.resolve(process.argv[2]);

async function record(file, make) {
  const site = new Site();
  const entries = Object.entries(await make(site)).map(
    ([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`,
  );
  fs.writeFileSync(path.join(folder, file), `{\n${entries.join(",\n")}\n}\n`);
  await site.close();
}

await record("offers.json", survey);
await record("played.json", (site) => playJobFiles(site, path.join(folder, "jobs")));
await record("printed.json", async (site) => {
  fs.cpSync(path.join(folder, "jobs"), site.folder, { recursive: true });
  await addPrograms(site);
  const { status, said } = await site.shell(
    `
    leitai match patterns runs --games 8 --seed 1
    leitai sprt --game xiangqi classic,threats=on classic --depth 1 --max-games 6 --max-plies 40 --seed 1 || (($? == 3))
    leitai speed --game xiangqi classic classic,threats=on --depths 1-2 --max-samples 20 --seed 1
    echo h8i9 >one.txt && cp "$(command -v fake_engine)" engine
    leitai match --game gomoku ./engine,arg=crash runs --tc 10+0.1 --games 4 --openings one.txt --seed 1 --concurrency 1
    leitai selfplay runs --games 3 --random-plies 2 --seed 1
    leitai tune runs --param two=1..99 --games 6 --seed 1
    leitai match patterns runs --games 4 --seed 2 --concurrency 1
    leitai job discard 7 --worker local-1
    leitai selfplay --game xiangqi classic --depth 2 --games 60 --max-plies 120 --seed 7
    for file in ${folder}/jobs/[a-z]*.toml; do
      sed -E 's/^(job|jobs|first_games) = (\\[?)1/\\1 = \\28/' "$file" >job.toml
      leitai run job.toml || (($? == 1 || $? == 3))
    done
    leitai token issue grafana --role reader
    leitai workers quarantine node7
    sqlite3 data/leitai.db 'PRAGMA wal_checkpoint(TRUNCATE)' && cp data/leitai.db ${folder}/
    rm -rf ${folder}/files && find data/files -type f -size -200k -exec install -Dm 644 -t ${folder}/files {} +
    cd ${SOURCE} && node_modules/.bin/buf build --exclude-source-info --path proto/leitai/v1 -o ${folder}/api.binpb`,
    { PATH: `${SOURCE}/build:${SOURCE}/build/tests:${process.env.PATH}` },
  );
  assert.equal(status, 0, said);
  const printed = { jobs: [], games: {}, results: {} };
  for (const { id } of (await site.ask("job list")).jobs) {
    const job = await site.ask(`job show ${id}`);
    printed.jobs.push(job);
    if (hasOwnGames(job)) printed.games[id] = await site.games(`${id} --all`);
    if (["evolve", "fit", "generate", "review", "tune"].includes(job.kind))
      printed.results[id] = await resultHash(site, id);
  }
  const kinds = filesIn("job/kinds").flatMap((file) => /(\w+)\/kind\.cc$/.exec(file)?.[1] ?? []);
  assert.deepEqual(new Set(printed.jobs.map((job) => job.kind)), new Set(kinds));
  return printed;
});
