// A folder with all that the manual takes its reader to have.
import assert from "node:assert/strict";
import { BUILD, SOURCE, siteFor } from "../support/site.js";

/** A repository whose `make -C src` gives src/eng: this engine on main, and that one at HEAD. */
export const repositoryScript = (base, head) => `
  mkdir src && printf 'eng: eng.sh\\n\\tinstall eng.sh eng\\n' >src/Makefile
  cp ${BUILD}/leitai-xiangqi src/real
  git init -q -b main
  commit() {
    printf '#!/bin/sh\\nexec "$(dirname "$0")/real" %s\\n' "$1" >src/eng.sh
    git add src && git -c user.name=test -c user.email=test@localhost commit -qm "$1"
  }
  commit '${base}' && git tag v1.0 && commit '${base} ' && git checkout -qb work && commit '${head}'`;

export async function readerSite(context) {
  const site = siteFor(context);
  const { status, said } = await site.shell(`
    ${repositoryScript("classic", "classic threats=on")}
    mkdir build && ln -s ${SOURCE}/tests/manual/shortened.sh build/leitai
    ln -s ${BUILD}/leitai-xiangqi ${BUILD}/pbrain-leitai build/
    cp -r ${SOURCE}/examples .
    for name in engine my-engine; do cp ${BUILD}/leitai-xiangqi $name; done
    for name in pbrain-mine pbrain-old; do cp ${BUILD}/pbrain-leitai $name; done
    ln -s data/admin.token data/worker.token .
    echo 'h8i9' >openings.txt
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=head \\
      -addext subjectAltName=IP:127.0.0.1 -keyout head.key -out head.crt`);
  assert.equal(status, 0, said);
  return site;
}

/** Runs the script with `leitai` shortened, and gives what it printed. */
export async function tryOut(site, script) {
  const { status, said } = await site.shell(`PATH=$PWD/build:$PATH\nset -x\n${script}`, {
    REAL_LEITAI: `${BUILD}/leitai`,
    GITHUB_STEP_SUMMARY: "summary.md",
  });
  assert.equal(status, 0, said);
  return said;
}
