// The manual's commands run, and what it names exists.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import { SOURCE, filesIn, readSource, siteFor } from "../support/site.js";
import { flagsIn, helpTexts } from "./help.js";
import { readerSite, tryOut } from "./reader.js";

const PAGES = [
  "README.md",
  "README.zh.md",
  "CHANGELOG.md",
  ...filesIn("docs").filter((file) => file.endsWith(".md")),
];
// These build, install or need other tools, and have tests of their own.
const ELSEWHERE = /^(\.\/dev|sudo|cmake|git clone|grpcurl|micromamba|tar) .*$/gm;

const blocksOf = (text, language) =>
  [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);

async function freePorts() {
  const servers = [0, 1].map(() => net.createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

for (const page of PAGES) {
  const script = blocksOf(readSource(page), "sh")
    .join("")
    .replaceAll("\\\n", "")
    .replace(ELSEWHERE, "");
  if (script.trim() === "") continue;
  test(`the commands in ${page} run`, async (context) => {
    const [grpc, http] = await freePorts();
    const here = script
      .replace(/leitai coordinator(?!.*--listen)/g, "$& --listen 7464")
      // The stand-in goes into the background once it is ready.
      .replace(/ &( +#.*)?$/gm, "")
      .replace(/leitai backup/, "leitai match patterns runs && $&")
      .replaceAll("/srv/leitai", "data")
      .replaceAll("/backups/", "backup-")
      .replaceAll("0.0.0.0", "127.0.0.1")
      // A minimal system has no hosts file, and so no name for itself.
      .replaceAll("head:", "127.0.0.1:")
      .replaceAll("7464", grpc)
      .replaceAll("7465", http);
    await tryOut(await readerSite(context), here);
  });
}

test("the job file in the manual is one", async (context) => {
  const site = await readerSite(context);
  fs.writeFileSync(`${site.folder}/job.toml`, blocksOf(readSource("docs/commands.md"), "toml")[0]);
  await tryOut(
    site,
    `mkdir -p books src/mine; echo h2e2 >books/balanced.epd; cp engine src/mine/; touch net.bin
    leitai run job.toml --print-job`,
  );
});

test("every command's help has an example of that command, and the manual names only real flags", async (context) => {
  const texts = await helpTexts(siteFor(context));
  for (const [words, text] of Object.entries(texts)) {
    const example = /\nExample:\n {2}(.*)/.exec(text)?.[1] ?? "";
    assert.ok(example.includes(`leitai ${words}`.trim()), `${words}: ${example}`);
    const own = Object.keys(texts)
      .filter((other) => other.startsWith(words))
      .flatMap((other) => flagsIn(texts[other]));
    for (const flag of example.match(/--[\w-]+/g) ?? [])
      assert.ok(own.includes(flag), `${words}: ${flag}`);
    assert.ok(
      words === "" || readSource("docs/commands.md").includes(words.split(" ").at(-1)),
      words,
    );
  }
  const known = Object.values(texts).flatMap(flagsIn);
  for (const page of PAGES.filter((name) => name !== "docs/deploy.md")) {
    for (const [, flag] of readSource(page).matchAll(/`(--[a-z][\w-]*)/g))
      assert.ok(known.includes(flag), `${page}: ${flag}`);
  }
});

test("every link leads to a file and a heading, and the README leads to every page", () => {
  const anchorsOf = (text) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, "")
        .replaceAll(" ", "-"),
    );
  for (const page of PAGES) {
    assert.ok(page === "README.md" || readSource("README.md").includes(`(${page})`), page);
    for (const [link, file, anchor] of readSource(page).matchAll(/\]\(([^)#:]*)(?:#([^)]*))?\)/g)) {
      const target = file ? path.join(path.dirname(page), file) : page;
      assert.ok(fs.existsSync(path.join(SOURCE, target)), `${page}: ${link}`);
      assert.ok(!anchor || anchorsOf(readSource(target)).includes(anchor), `${page}: ${link}`);
    }
  }
});
