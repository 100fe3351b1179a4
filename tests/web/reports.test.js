// Every kind's report, in every form.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";
import { SOURCE, Site, filesIn } from "../support/site.js";
import { launchBrowser, withPage } from "./browser.js";

const site = new Site();
let browser;

before(async () => {
  await site.shell(`${SOURCE}/tests/fakes/graded_repository.sh repo Start Weaken Strengthen`);
  await site.serve();
  browser = await launchBrowser();
});
after(() => Promise.all([site.close(), browser?.close()]));

const signed = (elo) => (elo > 0 ? "+" : "") + elo.toFixed(1);
const count = (number) => number.toLocaleString("en");

const range = (ref) => `eng,git=repo,ref=${ref},build=sh\tbuild.sh --game gomoku --depth 1`;

/** By kind: commands, and figures that each form must have, from the job's JSON. */
const JOBS = {
  tournament: {
    "match patterns runs --games 100": ({ pairings: [{ elo, elo_error }] }) => [
      `${signed(-elo)} ±${elo_error.toFixed(1)}`,
    ],
    "tournament --game gomoku patterns runs runs,two=5 --games 40": ({ standings }) =>
      standings.map(({ elo }) => signed(elo)),
  },
  sprt: {
    "sprt runs patterns --elo1 50": ({ llr, games }) => [`LLR ${llr.toFixed(2)}`, count(games)],
  },
  stages: {
    "sprt --game gomoku modern classic --nodes 300 --then nodes=600 --elo1 100": ({ jobs }) =>
      jobs.map((id) => `job ${id}`),
  },
  speed: {
    "speed classic classic,threats=on --depths 1-2 --max-time 1s --budget 5s --max-slowdown 900%":
      ({ summaries }) => [summaries[1].ratio.toFixed(3), "depth 2 in 5 s", "900%"],
  },
  best: {
    "best --game xiangqi classic,depth={1,2},threats={off,on} --within 50": ({
      standings: [{ elo, elo_error }],
    }) => [`${signed(elo)} ±${elo_error.toFixed(1)}`],
  },
  suite: {
    "suite modern,nodes=3000 classic,depth=4": ({ results }) =>
      results.map(({ solved }) => `solves ${solved} of 24`),
  },
  review: {
    "review 1 --nodes 300 --games 12": ({ losses, blunders }) => [
      losses[0].loss.toFixed(1),
      `game ${blunders[0].game}, ply ${blunders[0].ply}`,
    ],
  },
  sweep: {
    "match patterns runs --games 20 --rule {freestyle,renju}": () => ["rule=renju"],
  },
  history: {
    [`history ${range("main~2..main")} --games 40 --depths 3 --max-time 100ms --max-slowdown 900%`]:
      ({ commits }) => [signed(commits[1].elo), commits[2].time_ratio.toFixed(3)],
  },
  bisect: {
    [`bisect ${range("main~2..main~1")}`]: ({ commit, ends }) => [
      commit.slice(0, 7),
      signed(ends.size),
    ],
  },
  // Only a workflow makes one, and its report has no figure.
  build: {},
  selfplay: {
    "selfplay --game gomoku modern --nodes 200 --positions 1500": ({ positions, games }) => [
      `${count(positions)} positions in ${games} games`,
    ],
  },
  fit: { "fit --output fitted.toml": ({ training }) => [training.loss_after.toFixed(5)] },
  evolve: {
    "evolve --game xiangqi classic,chariot_value=100 --depth 2 --generations 1 --positions 9000 --only chariot_value --elo1 60 --match-games 60":
      ({ generations: [{ elo, elo_error }] }) => [`${signed(elo)} ±${elo_error.toFixed(1)}`],
  },
  // Only a workflow makes one.
  train: {},
  tune: {
    "tune runs --param two=1..200 --games 60": ({ parameters }) => [`two=${parameters[0].setting}`],
  },
  generate: { "openings generate --count 12 --output book.txt": () => ["12 openings"] },
};

const figuresIn = (text) => text.match(/[-+±]?\d[\d.,]*/g);

test("each kind of job has a case", () => {
  const folders = filesIn("job/kinds").flatMap(
    (file) => /([a-z_]+)\/kind\.cc$/.exec(file)?.[1] ?? [],
  );
  assert.deepEqual(Object.keys(JOBS).sort(), folders.sort());
});

/** The text of a report as a browser shows it, without the page's own heading. */
async function shownAt(url, options) {
  let text;
  await withPage(
    browser,
    url,
    async (page) => {
      await page.getByText("This makes the same job again:").waitFor();
      const parts = page.locator(options?.javaScriptEnabled === false ? "main" : "main > .stack");
      text = await parts.innerText();
    },
    options,
  );
  return text;
}

for (const [kind, cases] of Object.entries(JOBS)) {
  for (const [command, figuresOf] of Object.entries(cases)) {
    test(`every form has the same figures: ${command}`, async () => {
      const job = await site.ask(kind === "fit" ? command : `${command} --seed 1`);
      assert.equal(job.kind, kind);
      await site.run(`job report ${job.id} --output report.html`);
      await site.run(`job report ${job.id} --output report.xml`);
      const file = `file://${site.folder}/report.html`;
      const junit = ["--xpath", "string(//system-out)", `${site.folder}/report.xml`];
      const forms = {
        markdown: await site.run(`job report ${job.id}`),
        junit: execFileSync("xmllint", junit, { encoding: "utf8" }),
        plainHtml: await shownAt(file, { javaScriptEnabled: false }),
        html: await shownAt(file),
        page: await shownAt(`${site.url}/#/jobs/${job.id}`),
      };
      const terminal = await site.run(`job show ${job.id}`);
      for (const figure of figuresOf(job))
        assert.ok(terminal.includes(figure), `${figure} in ${terminal}`);
      for (const [form, text] of Object.entries(forms)) {
        const withoutCommand = text.replace(
          /(This makes the same job again:[\s`]*)leitai .*/,
          "$1",
        );
        assert.deepEqual(figuresIn(withoutCommand), figuresIn(terminal), form);
      }
    });
  }
}

test("remarks that say the same of several engines are one, and JSON has each", async () => {
  const { id, remarks } = await site.ask(
    "tournament --gauntlet --game gomoku runs runs,name={a,b,c,d,e} --games 40 --seed 1",
  );
  const splits = remarks.filter(({ text }) => text.includes("split 1-1"));
  assert.equal(new Set(splits.map(({ subject }) => subject)).size, 5);
  assert.equal((await site.run(`job show ${id}`)).match(/split 1-1/g).length, 1);
  await withPage(
    browser,
    `${site.url}/#/jobs/${id}`,
    async (page) => {
      await page.getByText(/20 对中有 20 对为 1-1.*同样情况/).waitFor();
      assert.match(await page.locator(".answer").innerText(), /无法区分/);
    },
    { locale: "zh-CN" },
  );
});
