import { bounds, draw } from './shapes.js';

/** @import { Box, Point, Shape } from './shapes.js' */
/** @import { Drawing } from './drawing.js' */
/**
 * What is on show but not yet part of the drawing.
 * @typedef {{hidden?: Shape | null, shape?: Shape, crop?: Box}} Preview
 */

const margin = 20;
const maxZoom = 16;

/** The canvas: a window, zoomed and panned, on the cropped picture. */
export class View {
  /** CSS pixels for each of the picture's. */
  scale = 1;
  /** Where the picture's origin is on the canvas. */
  origin = { x: 0, y: 0 };
  /** @type {Preview} */
  preview = {};
  /** @type {Shape | null} */
  selected = null;
  #fitted = true;
  #frame = 0;

  /** @param {HTMLCanvasElement} canvas @param {Drawing} drawing @param {() => void} onMove */
  constructor(canvas, drawing, onMove) {
    this.canvas = canvas;
    this.drawing = drawing;
    this.onMove = onMove;
  }

  get #fitScale() {
    const { width, height } = this.drawing.crop;
    const { clientWidth, clientHeight } = this.canvas;
    return Math.max(Math.min((clientWidth - 2 * margin) / width, (clientHeight - 2 * margin) / height, 2), 0.001);
  }

  /** Shows the whole picture, and enlarges only a small one. */
  fit() {
    const { width, height } = this.drawing.crop;
    this.#fitted = true;
    this.scale = Math.min(this.#fitScale, Math.max(width, height) < 400 ? 2 : 1);
    this.pan(0, 0);
  }

  resized() {
    if (this.#fitted) this.fit();
    else this.pan(0, 0);
  }

  /** @param {number} factor @param {Point} [around] stays still; the middle, if left out */
  zoom(factor, around = { x: this.canvas.clientWidth / 2, y: this.canvas.clientHeight / 2 }) {
    const before = this.scale;
    this.#fitted = false;
    this.scale = Math.min(Math.max(before * factor, Math.min(this.#fitScale, 1)), maxZoom);
    const growth = this.scale / before - 1;
    this.pan((this.origin.x - around.x) * growth, (this.origin.y - around.y) * growth);
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    const { x, y, width, height } = this.drawing.crop;
    /** Centres what fits, and keeps what does not from leaving the canvas.
     * @type {(origin: number, start: number, length: number, room: number) => number} */
    const place = (origin, start, length, room) => {
      const spare = room - length * this.scale;
      const edge = spare >= 2 * margin ? spare / 2 : Math.min(Math.max(origin + start * this.scale, spare - margin), margin);
      return edge - start * this.scale;
    };
    this.origin = {
      x: place(this.origin.x + dx, x, width, this.canvas.clientWidth),
      y: place(this.origin.y + dy, y, height, this.canvas.clientHeight),
    };
    this.redraw();
    this.onMove();
  }

  /** @param {MouseEvent} event @returns {Point} */
  onCanvas(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** @param {MouseEvent} event @returns {Point} */
  inPicture(event) {
    const { x, y } = this.onCanvas(event);
    return { x: (x - this.origin.x) / this.scale, y: (y - this.origin.y) / this.scale };
  }

  /** @param {Preview} preview */
  show(preview) {
    this.preview = preview;
    this.redraw();
  }

  redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      if (this.canvas.isConnected) this.#paint();
    });
  }

  #paint() {
    const { canvas, drawing, preview, scale } = this;
    const density = devicePixelRatio;
    canvas.width = Math.round(canvas.clientWidth * density); // this also clears it
    canvas.height = Math.round(canvas.clientHeight * density);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    context.setTransform(scale * density, 0, 0, scale * density, Math.round(this.origin.x * density), Math.round(this.origin.y * density));
    context.save();
    context.clip(rectangles(drawing.crop));
    context.fillStyle = '#e4e4e7'; // behind transparent pixels
    context.fill(rectangles(drawing.crop));
    context.imageSmoothingEnabled = scale < 3;
    context.imageSmoothingQuality = 'medium';
    context.drawImage(drawing.picture, 0, 0);
    for (const shape of drawing.shapes) if (shape !== preview.hidden) draw(context, shape);
    if (preview.shape) draw(context, preview.shape);
    context.restore();
    context.lineWidth = 1 / scale;
    context.strokeStyle = '#ffffff30';
    context.stroke(rectangles(drawing.crop));
    if (preview.crop) {
      context.fillStyle = '#000a';
      context.fill(rectangles(drawing.crop, preview.crop), 'evenodd');
      this.#marquee(context, preview.crop, 0);
    }
    const marked = this.selected && this.selected === preview.hidden ? preview.shape : this.selected;
    if (marked) this.#marquee(context, bounds(marked), (marked.kind === 'text' ? 0 : marked.size / 2) + 5 / scale);
  }

  /** Black and white, to show on anything. @param {CanvasRenderingContext2D} context @param {Box} box @param {number} gap */
  #marquee(context, { x, y, width, height }, gap) {
    const path = rectangles({ x: x - gap, y: y - gap, width: width + 2 * gap, height: height + 2 * gap });
    context.lineWidth = 1.5 / this.scale;
    context.strokeStyle = '#fff';
    context.stroke(path);
    context.setLineDash([5 / this.scale]);
    context.strokeStyle = '#111';
    context.stroke(path);
    context.setLineDash([]);
  }
}

/** @param {Box[]} boxes */
function rectangles(...boxes) {
  const path = new Path2D();
  for (const { x, y, width, height } of boxes) path.rect(x, y, width, height);
  return path;
}
