// The page's figures and translations.
import assert from "node:assert/strict";
import { test } from "node:test";

import { duration, fixed, scoreText, short, signed } from "../../dashboard/page/lib/format.js";
import { TRANSLATIONS } from "../../dashboard/page/lib/words.js";
import { filesIn, readSource, siteFor } from "../support/site.js";

const found = (folder, pattern) =>
  filesIn(folder).flatMap((file) =>
    [...readSource(file).matchAll(pattern)].map((match) => match[1]),
  );

const STRINGS = String.raw`((?:"(?:\\.|[^"\\])*"\s*)+)`;

/** The C++ strings that follow `before`, wherever reports are made. */
const reported = (before, folders = ["job", "coordinator"]) =>
  folders
    .flatMap((folder) => found(folder, new RegExp(before + STRINGS, "g")))
    .map((strings) => JSON.parse(strings.replace(/"\s+"/g, "")));

function expectChinese(texts, atLeast) {
  assert.ok(texts.length >= atLeast);
  const names = (text) => String(text.match(/\{\w+\}/g)?.sort());
  const lacking = (text) =>
    !TRANSLATIONS.has(text) || names(TRANSLATIONS.get(text)) !== names(text);
  assert.deepEqual([...new Set(texts)].filter(lacking), []);
}

test("every text has its Chinese, with the same values in it", () =>
  expectChinese(found("dashboard/page", /\bt\(\s*"([^"]*)"/g), 100));

test("so has every sentence, remark and amount of a report", () => {
  expectChinese(
    reported(String.raw`\bSay\(\s*`).filter((text) => !text.includes("{{")),
    100,
  );
  expectChinese(
    reported(String.raw`\b(?:Warning|Note)\(\s*"\w+",\s*`, ["job", "coordinator", "worker"]),
    20,
  );
  const nouns = reported(String.raw`\bAmount\([^"]*?,\s*`);
  expectChinese(
    nouns.flatMap((noun) => [`{n} ${noun}`, `{n} ${noun}s`]),
    10,
  );
});

test("and every flag on the form for a new job", async (context) => {
  const site = siteFor(context);
  await site.serve();
  const flags = (await site.request("/api/v1/kinds")).json.kinds
    .flatMap((kind) => kind.flags)
    .filter(({ repeatable, type }) => !repeatable && type !== "path");
  expectChinese(
    flags.flatMap(({ help, group }) => (group ? [help, group] : [help])),
    100,
  );
});

test("and every way for a game to end, and every state", () => {
  const reasons = found("engine", /^inline constexpr std::string_view k\w+ = "([a-z_]+)";/gm);
  const states = found(
    "proto/leitai/v1",
    /^ {2}(?:JOB_STATE|WORKER_STATE|VERDICT)_([A-Z]+) = [1-9]/gm,
  );
  assert.ok(reasons.includes("perpetual_chase") && states.includes("DRAINING"));
  for (const key of [...reasons, ...states])
    assert.ok(
      TRANSLATIONS.has(key[0].toUpperCase() + key.slice(1).toLowerCase().replaceAll("_", " ")),
      key,
    );
});

test("an exact tie is rounded as the commands round it", () => {
  assert.deepEqual(
    [76.25, 23.75, -0.25, 0.45, 0.35].map((n) => fixed(n)),
    ["76.2", "23.8", "−0.2", "0.5", "0.3"],
  );
  assert.deepEqual(
    [0.5, 1.5, 2.5, 25].map((n) => signed(n, 0)),
    ["0", "+2", "+2", "+25"],
  );
});

test("a figure is rounded without changing its sign, and what is unknown is no zero", () => {
  assert.deepEqual(
    [12.34, -0.04, 0.04, -7, null].map((n) => signed(n)),
    ["+12.3", "0.0", "0.0", "−7.0", "–"],
  );
  assert.deepEqual([fixed(-0.001, 2), fixed(-10, 0), fixed(0, 0)], ["0.00", "−10", "0"]);
  assert.deepEqual([950, 12_345, 999_600, 4.5e9, undefined].map(short), [
    "950",
    "12.3k",
    "1M",
    "4.5G",
    "–",
  ]);
  assert.deepEqual([0, 2.5, 0.9996, 0.0125, 0.00074].map(duration), [
    "0 s",
    "2.5 s",
    "1 s",
    "12.5 ms",
    "740 µs",
  ]);
  assert.deepEqual(
    [scoreText(29997, 3), scoreText(-29998, -2), scoreText(-35, null)],
    ["+M3", "−M2", "−35"],
  );
});
