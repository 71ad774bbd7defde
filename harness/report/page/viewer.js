// Comparing a case's pictures: side by side, under a slider, flickering or as a difference, with
// one zoom and one chosen pixel for all of them.
"use strict";

/** @typedef {{label: string, source: HTMLCanvasElement | HTMLImageElement, pixels?: Pixels}} Layer */
/** @typedef {{canvas: HTMLCanvasElement, caption: HTMLElement, layer: Layer}} Pane */

const MODES = ["Side by side", "Slider", "Flicker", "Difference"];
const GAINS = [1, 4, 16, 64, 256, 4096, 65536];
const MOST_ZOOM = 128, VALUES_ZOOM = 56, FLICKER_MS = 450;

/**
 * @param {string} label
 * @param {string} url
 * @param {boolean} withValues
 * @returns {Promise<Layer>}
 */
async function loadLayer(label, url, withValues) {
  const pixels = withValues && await fetchPng(url).then(decodePng).catch(() => null);
  if (pixels) return { label, source: pixelsCanvas(pixels), pixels };
  const source = el("img", { src: url });
  await source.decode();
  return { label, source };
}

class Viewer {
  /**
   * @param {Layer | undefined} expected
   * @param {Layer} actual
   * @param {Layer | undefined} diff
   * @param {number[] | undefined} range What 16-bit samples stand for.
   */
  constructor(expected, actual, diff, range) {
    this.expected = expected;
    this.actual = actual;
    this.diff = diff;
    this.range = range;
    this.width = Math.max(actual.source.width, expected ? expected.source.width : 0);
    this.height = Math.max(actual.source.height, expected ? expected.source.height : 0);
    const a = expected && expected.pixels, b = actual.pixels;
    this.pair = a && b && a.width === b.width && a.height === b.height ? [a, b] : null;
    this.worst = this.pair && worstPixel(this.pair[0], this.pair[1]);
    this.probe = this.worst || { x: this.width >> 1, y: this.height >> 1 };
    this.centre = { x: this.width / 2, y: this.height / 2 };
    this.zoom = 0; // 0 fits the picture to the pane
    this.mode = 0;
    this.flickerTimer = 0;
    /** @type {Pane[]} */
    this.panes = [];

    const largest = this.worst ? this.worst.largest : 255;
    const suitable = GAINS.find((gain) => gain * largest >= 100);
    this.gain = el("select", { id: "gain", "aria-label": "Gain", change: () => this.setMode(3) },
      GAINS.map((gain) => el("option", { value: gain, selected: gain === suitable }, `× ${gain}`)));
    this.slider = el("input", { id: "slider", type: "range", min: 0, max: 100, value: 50,
      "aria-label": "Boundary between expected and actual", input: () => this.draw() });
    this.modeButtons = (expected ? MODES : []).map((name, mode) => el("button", {
      type: "button", title: String(mode + 1), disabled: mode === 3 && !this.pair,
      click: () => this.setMode(mode) }, name));
    this.zoomLabel = el("output", { id: "zoom", class: "quiet last" });
    this.holder = el("div", { class: "panes" });
    this.values = el("div", { id: "values" });
    this.element = el("div", { class: "viewer" }, this.toolbar(), this.holder, this.slider,
      this.values);
    this.resizes = new ResizeObserver(() => this.draw());
    this.resizes.observe(this.holder);
  }

  toolbar() {
    /** @type {(text: string, key: string) => HTMLElement} */
    const button = (text, key) =>
      el("button", { type: "button", title: key, click: () => this.press(key) }, text);
    return el("div", { class: "line" }, this.modeButtons, this.gain, this.zoomLabel,
      button("−", "-"), button("+", "+"), button("Fit", "0"),
      this.worst && button("Worst pixel", "w"));
  }

  close() {
    clearInterval(this.flickerTimer);
    this.resizes.disconnect();
  }

  /** @returns {Layer | undefined} */
  amplified() {
    const gain = Number(this.gain.value);
    return this.pair ? { label: `difference × ${gain}`,
      source: differenceCanvas(this.pair[0], this.pair[1], gain) } : undefined;
  }

  /** @param {number} mode An index into MODES. */
  setMode(mode) {
    const { expected, actual } = this;
    this.mode = !expected || (mode === 3 && !this.pair) ? 0 : mode;
    const layers = this.mode === 0 ? [expected, actual, this.diff || this.amplified()]
      : [this.mode === 3 ? this.amplified() : actual];
    this.panes = layers.flatMap((layer) => layer ? [this.makePane(layer)] : []);
    fill(this.holder, this.panes.map((pane) => el("figure", { class: "pane" }, pane.canvas, pane.caption)));
    this.modeButtons.forEach((button, i) => button.setAttribute("aria-pressed", String(i === this.mode)));
    this.slider.hidden = this.mode !== 1;
    this.gain.hidden = this.mode !== 3;
    clearInterval(this.flickerTimer);
    if (this.mode === 2 && expected) {
      this.flickerTimer = setInterval(() => {
        this.panes[0].layer = this.panes[0].layer === actual ? expected : actual;
        this.draw();
      }, FLICKER_MS);
    }
    this.draw();
  }

  /**
   * @param {Layer} layer
   * @returns {Pane}
   */
  makePane(layer) {
    const canvas = el("canvas", { role: "img", "aria-label": layer.label });
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.moveProbe(this.pointAt(canvas, event));
    };
    canvas.onpointermove = (event) => {
      if (event.buttons && this.zoom) {
        this.centre.x -= event.movementX / this.zoom;
        this.centre.y -= event.movementY / this.zoom;
      } else if (event.buttons) {
        this.slider.valueAsNumber = 100 * event.offsetX / canvas.clientWidth;
      }
      this.moveProbe(this.pointAt(canvas, event));
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.setZoom(this.scale() * (event.deltaY < 0 ? 1.5 : 1 / 1.5), this.pointAt(canvas, event));
    };
    return { canvas, layer, caption: el("figcaption") };
  }

  fitScale() {
    const { clientWidth, clientHeight } = this.panes[0].canvas;
    const fit = Math.min(clientWidth / this.width, clientHeight / this.height, MOST_ZOOM / 4);
    return fit > 3 ? Math.floor(fit) : fit;
  }

  scale() {
    return this.zoom || this.fitScale();
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {MouseEvent} event
   */
  pointAt(canvas, event) {
    return { x: this.centre.x + (event.offsetX - canvas.clientWidth / 2) / this.scale(),
      y: this.centre.y + (event.offsetY - canvas.clientHeight / 2) / this.scale() };
  }

  /** @param {{x: number, y: number}} point */
  moveProbe(point) {
    this.probe = { x: Math.max(0, Math.min(this.width - 1, Math.floor(point.x))),
      y: Math.max(0, Math.min(this.height - 1, Math.floor(point.y))) };
    this.draw();
  }

  /**
   * @param {number} zoom One at or below the fit becomes the fit.
   * @param {{x: number, y: number}} [anchor] Stays where it is; without it, the probe is centred.
   */
  setZoom(zoom, anchor) {
    const before = this.scale();
    this.zoom = zoom > this.fitScale() ? Math.min(zoom, MOST_ZOOM) : 0;
    const shrink = before / this.scale();
    this.centre = !this.zoom ? { x: this.width / 2, y: this.height / 2 }
      : !anchor ? { x: this.probe.x + 0.5, y: this.probe.y + 0.5 }
        : { x: anchor.x + (this.centre.x - anchor.x) * shrink,
          y: anchor.y + (this.centre.y - anchor.y) * shrink };
    this.draw();
  }

  /**
   * Acts on a key, and returns whether it is one of the viewer's.
   * @param {string} key
   */
  press(key) {
    /** @type {Record<string, number[]>} */
    const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
    if (key in steps) {
      this.moveProbe({ x: this.probe.x + steps[key][0], y: this.probe.y + steps[key][1] });
      this.setZoom(this.zoom);
    } else if (/^[1-4]$/.test(key)) {
      this.setMode(Number(key) - 1);
    } else if (/^[-+=0]$/.test(key)) {
      this.setZoom(key === "0" ? 0 : this.scale() * (key === "-" ? 0.5 : 2));
    } else if (key === "w" && this.worst) {
      this.probe = this.worst;
      this.setZoom(64);
    } else {
      return false;
    }
    return true;
  }

  draw() {
    if (!this.panes.length || !this.holder.clientWidth) return;
    for (const pane of this.panes) this.drawPane(pane);
    this.zoomLabel.textContent = `${Math.round(this.scale() * 100)}%`;
    fill(this.values, valuesTable(this.expected, this.actual, this.probe, this.range));
  }

  /** @param {Pane} pane */
  drawPane({ canvas, caption, layer }) {
    const width = canvas.clientWidth, height = canvas.clientHeight, scale = this.scale();
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.scale(devicePixelRatio, devicePixelRatio);
    const view = { width, height, scale, left: Math.round(width / 2 - this.centre.x * scale),
      top: Math.round(height / 2 - this.centre.y * scale) };
    drawLayer(context, layer, view);
    caption.textContent = printable(layer.label);
    if (this.mode === 1 && this.expected) {
      const boundary = Math.round(width * this.slider.valueAsNumber / 100);
      context.save();
      context.beginPath();
      context.rect(0, 0, boundary, height);
      context.clip();
      context.clearRect(0, 0, boundary, height);
      drawLayer(context, this.expected, view);
      context.restore();
      outline(context, [boundary, -2, 0, height + 4]);
      caption.textContent = `${this.expected.label}  |  ${layer.label}`;
    }
    const side = Math.max(scale, 9), inset = (scale - side) / 2;
    outline(context, [view.left + this.probe.x * scale + inset,
      view.top + this.probe.y * scale + inset, side, side]);
  }
}

/**
 * A frame that shows on any picture.
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} box
 */
function outline(context, [x, y, width, height]) {
  for (const colour of ["#000", "#fff"]) {
    context.strokeStyle = colour;
    context.lineWidth = colour === "#000" ? 3 : 1;
    context.strokeRect(x - 0.5, y - 0.5, width + 1, height + 1);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Layer} layer
 * @param {{width: number, height: number, left: number, top: number, scale: number}} view
 */
function drawLayer(context, { source, pixels }, { width, height, left, top, scale }) {
  const x0 = Math.max(0, Math.floor(-left / scale)), y0 = Math.max(0, Math.floor(-top / scale));
  const x1 = Math.min(source.width, Math.ceil((width - left) / scale));
  const y1 = Math.min(source.height, Math.ceil((height - top) / scale));
  if (x1 <= x0 || y1 <= y0) return;
  context.imageSmoothingEnabled = scale < 1;
  context.drawImage(source, x0, y0, x1 - x0, y1 - y0, left + x0 * scale, top + y0 * scale,
    (x1 - x0) * scale, (y1 - y0) * scale);
  if (!pixels || scale < VALUES_ZOOM) return;
  context.font = "11px monospace";
  context.textAlign = "center";
  for (let y = y0; y < y1; y++) {
    for (let x = x0; x < x1; x++) {
      const samples = pixelAt(pixels, x, y) || [];
      const light = (samples[0] * 0.3 + samples[1] * 0.6 + samples[2] * 0.1) * sampleScale(pixels);
      context.fillStyle = samples[3] * sampleScale(pixels) < 128 ? "#888" : light > 120 ? "#000" : "#fff";
      samples.forEach((sample, channel) => context.fillText(String(sample),
        left + (x + 0.5) * scale, top + (y + 0.5) * scale + (channel - 1.15) * 12));
    }
  }
}

/**
 * @param {Layer | undefined} expected
 * @param {Layer} actual
 * @param {{x: number, y: number}} probe
 * @param {number[] | undefined} range
 */
function valuesTable(expected, actual, { x, y }, range) {
  if (!actual.pixels) {
    return el("p", { class: "quiet" }, `Pixel (${x}, ${y}). Values are kept for pictures that ` +
      "failed or differ; 'glassay report' on this folder adds them for all.");
  }
  /** @type {(pixels: Pixels) => (sample: number) => string} */
  const text = (pixels) => (sample) => range && pixels.bits === 16
    ? `${sample} (${figure(range[0] + sample / 65535 * (range[1] - range[0]))})` : String(sample);
  const rows = [expected, actual].flatMap((layer) => layer && layer.pixels
    ? [[layer.label, ...(pixelAt(layer.pixels, x, y) || []).map(text(layer.pixels))]] : []);
  const before = expected && expected.pixels && expected.pixels.bits === actual.pixels.bits &&
    pixelAt(expected.pixels, x, y);
  const after = pixelAt(actual.pixels, x, y);
  const changes = before && after ? after.map((sample, i) => sample - before[i]) : [];
  return table([`pixel (${x}, ${y}), ${actual.pixels.bits} bits`, "R", "G", "B", "A"], [...rows,
    ...changes.length ? [["change", ...changes.map((change) =>
      el("span", { class: change ? "bad" : "quiet" }, change > 0 ? `+${change}` : change))]] : []]);
}
