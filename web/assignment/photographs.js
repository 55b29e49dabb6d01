/** A photograph, made small enough to keep and to hand in. */

import { html } from "../kit/dom.js";
import { newId } from "./work.js";

/** In pixels. A sheet of A4 then has 170 to the inch, which is ample for handwriting. */
const LONGEST_SIDE = 2000;

/**
 * Drawing it afresh also turns it upright, and leaves behind the record of where it was taken.
 * @param {File} file
 * @returns {Promise<{name: string, bundle: import("./notebook.js").Bundle}>}
 */
export async function attachment(file) {
  const picture = html("img", { src: URL.createObjectURL(file) });
  try {
    await picture.decode();
  } catch {
    throw new Error(`This browser cannot read ${file.name} as a picture. Use a JPEG or a PNG.`);
  } finally {
    URL.revokeObjectURL(picture.src);
  }
  const { naturalWidth, naturalHeight } = picture;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(naturalWidth, naturalHeight));
  const [width, height] = [Math.ceil(scale * naturalWidth), Math.ceil(scale * naturalHeight)];
  const canvas = html("canvas", { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  // A drawing on a clear background would otherwise be black on black.
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  pen.imageSmoothingQuality = "high";
  pen.drawImage(picture, 0, 0, width, height);
  const [, data] = canvas.toDataURL("image/jpeg", 0.85).split(",");
  return { name: `photo-${newId().slice(0, 8)}.jpg`, bundle: { "image/jpeg": data } };
}

/**
 * Ask for pictures. A tablet offers its camera too.
 * @param {(files: File[]) => void} chosen
 */
export function choose(chosen) {
  const input = html("input", { type: "file", accept: "image/*", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    chosen([...(input.files ?? [])]);
    input.remove();
  });
  input.addEventListener("cancel", () => input.remove());
  document.body.append(input);
  input.click();
}
