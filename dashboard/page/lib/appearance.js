// The choice of language and of light or dark.
import { h } from "./dom.js";
import { language, recall, remember } from "./preferences.js";
import { select } from "./widgets.js";
import { t } from "./words.js";

/**
 * Applies the present choices, and gives the controls for them.
 * @param {() => void} onLanguage It must make the page again.
 * @param {() => void} onTheme
 */
export function appearanceControls(onLanguage, onTheme) {
  const apply = () => {
    document.documentElement.lang = language() === "zh" ? "zh-Hans" : "en";
    document.documentElement.dataset.theme = recall("theme") ?? "auto";
  };
  apply();
  /**
   * @param {string} key
   * @param {string} label
   * @param {[string, string][]} options
   * @param {string} chosen
   */
  function control(key, label, options, chosen) {
    const list = select(options, chosen, (value) => {
      remember(key, value);
      apply();
      (key === "theme" ? onTheme : onLanguage)();
      document.getElementById(key)?.focus();
    });
    list.id = key;
    list.setAttribute("aria-label", label);
    return list;
  }
  return h(
    "div",
    { class: "appearance" },
    control(
      "language",
      t("Language"),
      [
        ["en", "English"],
        ["zh", "简体中文"],
      ],
      language(),
    ),
    control(
      "theme",
      t("Theme"),
      [
        ["auto", t("Auto theme")],
        ["light", t("Light")],
        ["dark", t("Dark")],
      ],
      recall("theme") ?? "auto",
    ),
  );
}
