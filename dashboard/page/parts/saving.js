import { STYLES } from "../boards/styles.js";
import { download, pictureOf } from "../lib/download.js";
import { h } from "../lib/dom.js";
import { button, errorBox, field, select } from "../lib/widgets.js";
import { t } from "../lib/words.js";

/** @import { Viewer } from "./viewer.js" */

/**
 * The controls that save a game as a record, or its present position as a picture.
 * @param {Viewer} viewer
 * @param {string} name The file's, without its ending.
 * @param {(form: { format: string, notation: string }) => Promise<string>} recordOf
 */
export function savingControls(viewer, name, recordOf) {
  const errors = errorBox();
  const form = select(STYLES[viewer.scene.line.game].recordForms(), "");

  async function saveRecord() {
    const [format, notation] = form.value.split(" ");
    download(`${name}.${format}`, new Blob([await recordOf({ format, notation })]));
  }
  async function savePicture() {
    download(`${name}-${viewer.scene.ply}.png`, await pictureOf(viewer.board.drawing));
  }
  return [
    h(
      "div",
      { class: "row" },
      field(t("Format"), form),
      button(t("Save record"), () => errors.attempt(saveRecord)),
      button(t("Save picture"), () => errors.attempt(savePicture)),
    ),
    errors.element,
  ];
}
