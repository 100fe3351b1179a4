// What is installed works away from the checkout.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { BUILD, SOURCE, eventually, siteFor } from "../support/site.js";

const WAYS = {
  "cmake --install": `cmake --install ${BUILD} --prefix usr`,
  "the package": `cpack --config ${BUILD}/CPackConfig.cmake -B "$PWD/packed"
    dpkg-deb --field packed/leitai_*.deb Depends | grep 'libgrpc++'
    dpkg-deb --extract packed/leitai_*.deb .`,
  "the archive": `mkdir usr && tar -xf "$(${SOURCE}/cmake/archive.sh ${BUILD} .)" -C usr --strip-components=1
    ldd usr/bin/leitai | grep "libgrpc++.*$PWD/usr/bin/lib/"
    grep Apache usr/share/doc/leitai/licences/libgrpc++*`,
};

for (const [way, script] of Object.entries(WAYS)) {
  test(`after ${way}, it plays a tournament and serves the dashboard`, async (context) => {
    const site = siteFor(context);
    const { status, said } = await site.shell(`${script}
      PATH=$PWD/usr/bin:/usr/bin:/bin
      leitai --version
      leitai run usr/share/leitai/examples/gomoku-match.toml --games 10
      leitai match --game gomoku pbrain-leitai runs --depth 1 --games 2
      leitai analyze leitai-xiangqi --depth 1
      protoc -I usr/share/leitai/proto -o /dev/null leitai/v1/control.proto leitai/v1/fleet.proto
      zcat usr/share/man/man1/leitai.1.gz | grep -F 'leitai job export'
      grep 'MIT License' usr/share/doc/leitai/copyright`);
    assert.equal(status, 0, said);
    assert.match(said, /^leitai \d+\.\d+\.\d+$/m);
    assert.deepEqual(
      fs.readdirSync(`${site.folder}/usr/bin`).filter((name) => name !== "lib"),
      ["leitai", "leitai-xiangqi", "pbrain-leitai"],
    );
    await site.serve("coordinator --listen 0 --http 0", `${site.folder}/usr/bin/leitai`);
    assert.match((await site.request("/")).text, /<title>Leitai/);
    assert.match((await site.request("/chart.min.js")).text, /Chart\.js v3/);
    await eventually(async () => (await site.request("/api/v1/jobs/1")).json.games === 10);
  });
}

test("Bash completes commands, flags and their values", async (context) => {
  const site = siteFor(context);
  const offers = async (line) =>
    (
      await site.shell(`source ${BUILD}/help/leitai; set +eu
      read -ra COMP_WORDS <<<"leitai ${line}?"; COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
      COMP_WORDS[-1]=\${COMP_WORDS[-1]%?}; _leitai; echo "\${COMPREPLY[@]}"`)
    ).said.trim();
  assert.equal(await offers("wor"), "worker workers");
  assert.equal(await offers("job re"), "resume rerun report");
  assert.equal(
    await offers("match patterns --json --opening-"),
    "--opening-plies --opening-order --opening-symmetries",
  );
  assert.equal(await offers("match --rule "), "freestyle standard renju caro caro6");
  assert.equal(await offers("job report 1 --format h"), "html");
  assert.equal(await offers("match --openings "), "");
});
