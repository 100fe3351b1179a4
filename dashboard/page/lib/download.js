import { h } from "./dom.js";

/**
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {SVGSVGElement} drawing It must not depend on a style sheet.
 * @returns {Promise<Blob>} A PNG.
 */
export async function pictureOf(drawing) {
  const canvas = h("canvas", { width: 1200 });
  const box = drawing.viewBox.baseVal;
  canvas.height = Math.round((canvas.width * box.height) / box.width);
  const copy = /** @type {SVGSVGElement} */ (drawing.cloneNode(true));
  copy.setAttribute("width", String(canvas.width));
  copy.setAttribute("height", String(canvas.height));
  const text = new XMLSerializer().serializeToString(copy);
  const image = h("img", { src: URL.createObjectURL(new Blob([text], { type: "image/svg+xml" })) });
  await image.decode();
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve, reject) => {
    canvas.toBlob((picture) => (picture ? resolve(picture) : reject(new Error("PNG"))));
  });
}
