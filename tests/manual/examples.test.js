// Every file in examples/ does what it is there for.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { SOURCE, filesIn, readSource, siteFor } from "../support/site.js";
import { readerSite, repositoryScript, tryOut } from "./reader.js";

const FILES = filesIn("examples");
const JOBS = FILES.filter((file) => file.endsWith(".toml") && !file.includes("/settings/"));

test("every job file plays", async (context) => {
  const said = await tryOut(
    await readerSite(context),
    JOBS.map((job) => `leitai run ${job}`).join("\n"),
  );
  assert.equal(said.match(/^(FINISHED|PASSED|FAILED|INCONCLUSIVE) /gm).length, JOBS.length);
});

test("every other file is used by a job, the findings or the workflow", () => {
  const users = [...JOBS, "docs/findings.md", "docs/sprt.md"].map(readSource).join("\n");
  for (const file of FILES)
    assert.ok(JOBS.includes(file) || users.includes(path.basename(file)), file);
});

test("the workflow's gate passes a better commit, and fails a weaker one and a slower one", async (context) => {
  const step = /run: \/usr\/share\/leitai\/(.*gate.sh.*)/.exec(
    readSource("examples/ci/github-workflow.yml"),
  )[1];
  const gate = async (base, head, slowdown) => {
    const site = siteFor(context);
    const { status, said } = await site.shell(
      `${repositoryScript(base, head)}
      git update-ref refs/remotes/origin/main main
      ${SOURCE}/${step}`,
      {
        GITHUB_BASE_REF: "main",
        SPEED_FLAGS: `--depths 4 --max-samples 20 --max-slowdown ${slowdown}`,
        SPRT_FLAGS: "--depth 2 --elo0 -100 --elo1 0 --max-plies 150 --seed 1",
      },
    );
    return [status, ...said.match(/^[A-Z]{6,}(?= )/gm).map((outcome) => outcome.toLowerCase())];
  };
  assert.deepEqual(await gate("random", "modern", "10000%"), [0, "passed", "passed"]);
  assert.deepEqual(await gate("modern", "random", "10000%"), [1, "passed", "failed"]);
  assert.deepEqual(await gate("random", "classic", "3%"), [1, "failed"]);
});
