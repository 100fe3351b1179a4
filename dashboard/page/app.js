// The dashboard: its header, and the page that the address names.
import { renewPlots } from "./charts/plot.js";
import { ApiError, fetchJson, signIn, signOut } from "./lib/api.js";
import { appearanceControls } from "./lib/appearance.js";
import { h, replace } from "./lib/dom.js";
import { withQuery } from "./lib/links.js";
import { button, errorBox, notice } from "./lib/widgets.js";
import { t } from "./lib/words.js";
import { branchTestPage } from "./views/branch-test.js";
import { gamesPage } from "./views/games.js";
import { jobPage } from "./views/job.js";
import { jobsPage } from "./views/jobs.js";
import { newJobPage } from "./views/new-job.js";
import { playPage } from "./views/play.js";
import { problemPage } from "./views/problem.js";
import { ratingsPage } from "./views/ratings.js";
import { replayPage } from "./views/replay.js";
import { rerunPage } from "./views/rerun.js";
import { signInPage } from "./views/sign-in.js";
import { workersPage } from "./views/workers.js";

/** @import { Child } from "./lib/dom.js" */

/** @type {[RegExp, (visit: Visit) => Promise<Child[]>][]} */
const PAGES = [
  [/^\/$/, jobsPage],
  [/^\/jobs\/(\d+)$/, jobPage],
  [/^\/jobs\/(\d+)\/games$/, gamesPage],
  [/^\/jobs\/(\d+)\/games\/(\d+)$/, replayPage],
  [/^\/jobs\/(\d+)\/positions\/(\d+)$/, problemPage],
  [/^\/new$/, newJobPage],
  [/^\/jobs\/(\d+)\/again$/, rerunPage],
  [/^\/test$/, branchTestPage],
  [/^\/ratings$/, ratingsPage],
  [/^\/workers$/, workersPage],
  [/^\/play$/, playPage],
  [/^\/sign-in$/, signInPage],
];

const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const errors = errorBox();
let leaving = new AbortController();
/** @type {Session | undefined} */
let session;
let shownPath = "";
/** The page on which a session was found to have ended. */
let endedOn = "";

/** @param {string} path */
function drawHeader(path) {
  const controls = appearanceControls(draw, renewPlots);
  const focused = header.contains(document.activeElement) && document.activeElement?.id;
  const section = ["/ratings", "/workers", "/play", "/sign-in"].includes(path) ? path : "/";
  const link = (/** @type {string} */ to, /** @type {string} */ text) =>
    h("a", { href: `#${to}`, "aria-current": to === section ? "page" : null }, text);
  replace(
    header,
    h(
      "a",
      { class: "brand", href: "#/" },
      h("img", { src: "icon.svg", alt: "" }),
      "Leitai",
      h("span", { lang: "zh-Hans" }, "擂台"),
    ),
    h(
      "nav",
      { class: "tabs", "aria-label": t("Sections") },
      link("/", t("Jobs")),
      link("/ratings", t("Ratings")),
      link("/workers", t("Workers")),
      link("/play", t("Play")),
    ),
    h(
      "div",
      { class: "row" },
      controls,
      session?.signed_in
        ? button(t("Sign out"), () => errors.attempt(() => signOut().then(draw)))
        : h(
            "a",
            {
              class: "button",
              href: withQuery("#/sign-in", { then: path === "/sign-in" ? null : path }),
            },
            t("Sign in"),
          ),
    ),
  );
  if (focused) document.getElementById(focused)?.focus();
}

/**
 * @param {string} path
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 * @returns {Promise<Child[]>}
 */
async function pageOf(path, query, signal) {
  const code = query.get("sign-in");
  let refused = false;
  if (code) {
    query.delete("sign-in");
    history.replaceState(null, "", withQuery(`#${path}`, Object.fromEntries(query)));
    await signIn(code).catch(() => (refused = true));
  }
  session = /** @type {Session} */ (await fetchJson("session"));
  const [pattern, page] = PAGES.find(([known]) => known.test(path)) ?? [];
  if (!pattern || !page) throw new ApiError(404, t("There is no such page."));
  const visit = { groups: pattern.exec(path)?.slice(1) ?? [], query, session, signal };
  return [
    refused && !session.signed_in && notice("warning", t("That link no longer signs in.")),
    endedOn === path &&
      !session.signed_in &&
      h(
        "div",
        { role: "alert" },
        notice(
          "warning",
          t(
            "You are no longer signed in, since the coordinator restarted or the token was revoked. Nothing that you asked for since then was done. Sign in to go on.",
          ),
        ),
      ),
    ...(await (session.role || page === signInPage
      ? page(visit)
      : signInPage(visit, t("This coordinator shows nothing without a token.")))),
  ];
}

function address() {
  const [, path, search] = /^#?([^?]*)\??(.*)$/.exec(location.hash || "#/") ?? [];
  return { path, search };
}

async function draw() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const { path, search } = address();
  drawHeader(path);
  const content = await pageOf(path, new URLSearchParams(search), signal).catch((error) => {
    if (!(error instanceof ApiError)) throw error;
    return [
      h("h1", {}, t("This page cannot be shown")),
      notice("error", error.message),
      h("p", {}, button(t("Try again"), draw)),
    ];
  });
  if (signal.aborted) return;
  const focused = document.activeElement?.id;
  drawHeader(path);
  errors.element.replaceChildren();
  replace(main, errors.element, ...content);
  renewPlots();
  document.title = `${main.querySelector("h1")?.textContent} – Leitai`;
  // After a filter or a choice of language, the visitor goes on from the same control.
  const kept = path === shownPath && focused ? document.getElementById(focused) : null;
  if (kept) kept.focus();
  else if (shownPath) main.focus({ preventScroll: true });
  if (!kept) scrollTo(0, 0);
  shownPath = path;
}

addEventListener("hashchange", draw);
addEventListener("sessionend", () => {
  endedOn = address().path;
  draw();
});
draw();
