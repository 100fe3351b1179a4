import { signIn } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { errorBox, field } from "../lib/widgets.js";
import { t } from "../lib/words.js";

/**
 * @param {Visit} visit
 * @param {string} [cause] Why it stands in for another page, which then follows it.
 */
export async function signInPage({ query }, cause) {
  const token = h("input", { type: "password", required: true, autocomplete: "off", size: 32 });
  const errors = errorBox();
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    errors.attempt(async () => {
      await signIn(token.value);
      if (!cause) history.replaceState(null, "", `#${query.get("then") ?? "/"}`);
      dispatchEvent(new Event("hashchange"));
    });
  }
  return [
    h("h1", {}, t("Sign in")),
    h(
      "form",
      { class: "card narrow", onsubmit },
      cause && h("p", {}, h("b", {}, cause)),
      h(
        "p",
        {},
        t(
          "Open the link that the coordinator printed, or paste a token, such as the admin.token in its data folder.",
        ),
      ),
      h(
        "div",
        { class: "row" },
        field(t("Token"), token),
        h("button", { class: "primary" }, t("Sign in")),
      ),
      errors.element,
    ),
  ];
}
