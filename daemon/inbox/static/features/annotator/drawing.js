import { draw } from './shapes.js';

/** @import { Box, Shape } from './shapes.js' */
/** @typedef {{shapes: Shape[], crop: Box}} State */

/** A picture, what was done to it, and the way back. */
export class Drawing {
  /** @type {State[]} */
  #states;
  #at = 0;

  /** @param {ImageBitmap} picture @param {() => void} onChange */
  constructor(picture, onChange) {
    this.picture = picture;
    this.onChange = onChange;
    this.#states = [{ shapes: [], crop: { x: 0, y: 0, width: picture.width, height: picture.height } }];
  }

  get shapes() {
    return this.#states[this.#at].shapes;
  }

  get crop() {
    return this.#states[this.#at].crop;
  }

  get canUndo() {
    return this.#at > 0;
  }

  get canRedo() {
    return this.#at < this.#states.length - 1;
  }

  /** Whether some of the picture must never reach the agent. */
  get conceals() {
    return this.crop !== this.#states[0].crop || this.shapes.some((shape) => shape.kind === 'cover');
  }

  /** @param {Partial<State>} change */
  commit(change) {
    this.#states.splice(this.#at + 1, Infinity, { ...this.#states[this.#at], ...change });
    this.#go(1);
  }

  /** Adds a shape, replaces one or removes one. @param {Shape | null} old @param {Shape | null} shape */
  swap(old, shape) {
    const shapes = old ? this.shapes.map((other) => (other === old ? shape : other)) : [...this.shapes, shape];
    this.commit({ shapes: shapes.filter((other) => other !== null) });
  }

  undo() {
    if (this.canUndo) this.#go(-1);
  }

  redo() {
    if (this.canRedo) this.#go(1);
  }

  /** @param {number} steps */
  #go(steps) {
    this.#at += steps;
    this.onChange();
  }

  /** Flattens everything at full resolution. @param {string} type */
  toBlob(type) {
    const { x, y, width, height } = this.crop;
    const canvas = new OffscreenCanvas(width, height);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d', { willReadFrequently: true }));
    context.translate(-x, -y);
    context.drawImage(this.picture, 0, 0);
    for (const shape of this.shapes) draw(context, shape);
    return canvas.convertToBlob({ type, quality: 0.98 });
  }
}
