// Every release's commands, flags, job files, JSON, routes and data folder still work. A folder under
// tests/data/formats never changes; record.js makes the next.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { SOURCE, readSource, siteFor } from "../support/site.js";
import { playJobFiles, resultHash, survey } from "./survey.js";

/**
 * Whether a figure was wrong in format 1's release, and the changelog says how it is worked out now.
 * Coverage tests hold those to the truth.
 */
function wasCorrected(key, now, place) {
  const intervals = ["elo_error", "nelo_error", "los"];
  const estimates = ["elo", "nelo", "elo_min", "elo_max"];
  const isOfStoppedTest = place.includes("stopped test");
  if (!place.startsWith("format 1:")) return false;
  return (
    (intervals.includes(key) &&
      (place.includes(".standings") || now.games < 60 || isOfStoppedTest)) ||
    ([...intervals, ...estimates].includes(key) && (now.all_pairs_alike || isOfStoppedTest)) ||
    (key === "nps" && now.searches_too_short)
  );
}

/** An estimate of pairs that were all alike, and the speed of very short searches, are now null. */
function asWithheld(name) {
  return name.replace(/(\.(n?elo(_error)?|los|nps)): number$/, "$1");
}

/** Later releases may add keys. */
function assertHolds(now, then, place) {
  if (["passed", "failed"].includes(now?.verdict) && now.kind === "sprt")
    place += " (stopped test)";
  if (place.startsWith("format 1:") && place.endsWith(".warnings"))
    now = now.filter((text) => !text.includes("made no difference"));
  if (typeof then === "number" && typeof now === "number") {
    assert.ok(
      Math.abs(now - then) <= 1e-9 * Math.max(1, Math.abs(then)),
      `${place}: ${now}, and was ${then}`,
    );
  } else if (then !== null && typeof then === "object") {
    assert.ok(now && (!Array.isArray(then) || now.length === then.length), place);
    for (const [key, value] of Object.entries(then)) {
      if (wasCorrected(key, now, place)) assert.ok(key in now, `${place}.${key}`);
      else assertHolds(now[key], value, `${place}.${key}`);
    }
  } else {
    assert.equal(now, then, place);
  }
}

let offers;

for (const format of fs.readdirSync(`${SOURCE}/tests/data/formats`)) {
  const folder = `tests/data/formats/${format}`;
  const recorded = (file) => JSON.parse(readSource(`${folder}/${file}`));

  test(`all that format ${format}'s release offered is still offered`, async (context) => {
    offers ??= await survey(siteFor(context));
    for (const [source, names] of Object.entries(recorded("offers.json")))
      assert.deepEqual(
        names.filter(
          (name) => !offers[source]?.includes(name) && !offers[source]?.includes(asWithheld(name)),
        ),
        [],
        source,
      );
  });

  test(`its job files mean what they meant`, async (context) => {
    assertHolds(
      await playJobFiles(siteFor(context), `${SOURCE}/${folder}/jobs`),
      recorded("played.json"),
      `format ${format}: jobs`,
    );
  });

  test(`its data folder gives the same reports and games, and its jobs go on`, async (context) => {
    const site = siteFor(context);
    fs.cpSync(`${SOURCE}/${folder}/leitai.db`, `${site.folder}/data/leitai.db`);
    if (fs.existsSync(`${SOURCE}/${folder}/files`))
      fs.cpSync(`${SOURCE}/${folder}/files`, `${site.folder}/data/files`, { recursive: true });
    const { jobs, games, results = {} } = recorded("printed.json");
    assert.ok(new Set(jobs.map((job) => job.kind)).size >= 5);
    for (const source of ["the saved totals", "the games"]) {
      for (const job of jobs)
        assertHolds(
          await site.ask(`job show ${job.id}`),
          job,
          `format ${format}: job ${job.id}, from ${source}`,
        );
      assert.equal((await site.shell("sqlite3 data/leitai.db 'DELETE FROM totals'")).status, 0);
    }
    for (const [id, all] of Object.entries(games))
      assertHolds(await site.games(`${id} --all`), all, `format ${format}: games of ${id}`);
    for (const [id, hash] of Object.entries(results))
      assert.equal(await resultHash(site, id), hash, `the result of ${id}`);
    assert.match(await site.run("token list"), /grafana/);
    assert.match(await site.run("workers"), /quarantined/);
    assert.equal((await site.ask("job extend 1 --games 4")).games, 12);
    assert.equal((await site.ask("job resume 7")).games, 4);
    await site.serve();
    assert.equal((await site.request("/api/v1/jobs/4/games?reason=crash")).json.games.length, 4);
  });
}
