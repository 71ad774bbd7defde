// Exact pixel values. A page opened from a file may not read an image back from a canvas, and a
// canvas would round 16-bit samples and multiply by alpha. So report/html.c leaves PICTURE.png.js
// beside a picture, which hands over its bytes, and they are decoded here.
"use strict";

/** @typedef {{width: number, height: number, bits: number, samples: Uint8Array | Uint16Array}} Pixels */

/** @type {WeakMap<Element, string>} */
const deliveries = new WeakMap();

/**
 * What PICTURE.png.js calls.
 * @param {string} base64
 */
function glassayPicture(base64) {
  if (document.currentScript) deliveries.set(document.currentScript, base64);
}

/**
 * @param {string} url Of the picture.
 * @returns {Promise<Uint8Array>}
 */
function fetchPng(url) {
  return new Promise((resolve, reject) => {
    const script = el("script", { src: `${url}.js` });
    script.onload = script.onerror = () => {
      const text = atob(deliveries.get(script) || "");
      const bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      script.remove();
      if (bytes.length) resolve(bytes);
      else reject(new Error("its file is missing"));
    };
    document.head.append(script);
  });
}

/**
 * The predictor of each PNG filter type.
 * @type {((left: number, up: number, corner: number) => number)[]}
 */
const PREDICTORS = [
  () => 0,
  (left) => left,
  (_, up) => up,
  (left, up) => (left + up) >> 1,
  (left, up, corner) => {
    const toLeft = Math.abs(up - corner), toUp = Math.abs(left - corner);
    const toCorner = Math.abs(left + up - 2 * corner);
    return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
  },
];

/**
 * @param {Uint8Array} filtered
 * @param {number} height
 * @param {number} step Bytes in a pixel.
 */
function unfilter(filtered, height, step) {
  const size = filtered.length / height - 1, bytes = new Uint8Array(size * height);
  let above = new Uint8Array(size);
  for (let y = 0; y < height; y++) {
    const start = y * (size + 1), predict = PREDICTORS[filtered[start]];
    const row = bytes.subarray(y * size, (y + 1) * size);
    for (let i = 0; i < size; i++) {
      row[i] = filtered[start + 1 + i] +
        (i < step ? predict(0, above[i], 0) : predict(row[i - step], above[i], above[i - step]));
    }
    above = row;
  }
  return bytes;
}

/**
 * @param {Uint8Array} png RGBA and not interlaced, as report/html.c makes sure.
 * @returns {Promise<Pixels>}
 */
async function decodePng(png) {
  const view = new DataView(png.buffer), IDAT = 0x49444154, parts = [];
  const width = view.getUint32(16), height = view.getUint32(20), bits = png[24];
  for (let at = 8; at + 12 <= png.length; at += 12 + view.getUint32(at)) {
    if (view.getUint32(at + 4) === IDAT) parts.push(png.subarray(at + 8, at + 8 + view.getUint32(at)));
  }
  // TypeScript 4 has no type for it.
  const inflater = new (/** @type {any} */ (window).DecompressionStream)("deflate");
  const filtered = await new Response(new Blob(parts).stream().pipeThrough(inflater)).arrayBuffer();
  const bytes = unfilter(new Uint8Array(filtered), height, bits / 2);
  if (bits === 8) return { width, height, bits, samples: bytes };
  const samples = new Uint16Array(bytes.length / 2);
  for (let i = 0; i < samples.length; i++) samples[i] = bytes[2 * i] << 8 | bytes[2 * i + 1];
  return { width, height, bits, samples };
}

/**
 * Its four samples, or null outside the picture.
 * @param {Pixels} pixels
 * @param {number} x
 * @param {number} y
 */
function pixelAt(pixels, x, y) {
  const start = (y * pixels.width + x) * 4;
  return x < pixels.width && y < pixels.height ? [...pixels.samples.subarray(start, start + 4)] : null;
}

/**
 * @param {number} width
 * @param {number} height
 * @param {(data: Uint8ClampedArray) => void} paint
 */
function paintedCanvas(width, height, paint) {
  const canvas = el("canvas", { width, height }), image = new ImageData(width, height);
  paint(image.data);
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")).putImageData(image, 0, 0);
  return canvas;
}

/** @param {Pixels} pixels */
function sampleScale(pixels) {
  return pixels.bits === 16 ? 1 / 257 : 1;
}

/** @param {Pixels} pixels */
function pixelsCanvas(pixels) {
  const scale = sampleScale(pixels);
  return paintedCanvas(pixels.width, pixels.height, (data) => {
    for (let i = 0; i < data.length; i++) data[i] = pixels.samples[i] * scale;
  });
}

/**
 * Each channel's difference times `gain`. A difference in alpha shows in all three.
 * @param {Pixels} a
 * @param {Pixels} b Of the same size.
 * @param {number} gain
 */
function differenceCanvas(a, b, gain) {
  const scaleA = sampleScale(a), scaleB = sampleScale(b);
  /** @param {number} i */
  const apart = (i) => Math.abs(a.samples[i] * scaleA - b.samples[i] * scaleB) * gain;
  return paintedCanvas(a.width, a.height, (data) => {
    for (let i = 0; i < data.length; i += 4) {
      const alpha = apart(i + 3);
      for (let c = 0; c < 3; c++) data[i + c] = Math.max(apart(i + c), alpha);
      data[i + 3] = 255;
    }
  });
}

/**
 * The pixel that differs most.
 * @param {Pixels} a
 * @param {Pixels} b Of the same size.
 */
function worstPixel(a, b) {
  const scaleA = sampleScale(a), scaleB = sampleScale(b);
  let worst = 0, largest = 0;
  for (let i = 0; i < a.samples.length; i++) {
    const apart = Math.abs(a.samples[i] * scaleA - b.samples[i] * scaleB);
    if (apart > largest) [worst, largest] = [i >> 2, apart];
  }
  return { x: worst % a.width, y: Math.floor(worst / a.width), largest };
}
