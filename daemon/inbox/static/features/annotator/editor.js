import { h, t } from '../../lib/index.js';
import { Drawing } from './drawing.js';
import { bounds, boxAround, distance, font, halo, hits, moved } from './shapes.js';
import { View } from './view.js';

/** @import { Point, Shape } from './shapes.js' */
/** @typedef {Shape['kind'] | 'select' | 'crop'} Tool */
/** One drag. @typedef {{move(to: Point, constrained: boolean): void, end(): void}} Gesture */

export const colours = {
  red: '#e5202e', orange: '#ff8a00', yellow: '#ffd60a', green: '#12a150', blue: '#1a73f2', black: '#111111', white: '#ffffff',
};
export const weights = { thin: { stroke: 2, text: 16 }, medium: { stroke: 4, text: 24 }, thick: { stroke: 8, text: 38 } };

/** In CSS pixels: a shorter drag is a click, and a click this near a line hits it. */
const slack = 5;

/** The pen is as it was left in the last picture. */
const style = { colour: colours.red, weight: weights.medium };

/** Turns the chosen tool and a drag into changes of the drawing. */
export class Editor {
  /** @type {Tool} */
  tool = 'rectangle';
  style = style;
  /** @type {{shape: Shape, box: HTMLTextAreaElement, old: Shape | null} | null} */
  #typing = null;

  /** @param {ImageBitmap} picture @param {HTMLCanvasElement} canvas @param {() => void} onChange */
  constructor(picture, canvas, onChange) {
    let crop = {};
    this.onChange = onChange;
    this.drawing = new Drawing(picture, () => {
      if (this.view.selected && !this.drawing.shapes.includes(this.view.selected)) this.view.selected = null;
      if (crop !== this.drawing.crop) this.view.fit();
      crop = this.drawing.crop;
      this.view.redraw();
      onChange();
    });
    crop = this.drawing.crop;
    /** @type {View} */
    this.view = new View(canvas, this.drawing, () => {
      this.#placeTextBox();
      onChange();
    });
  }

  /** @param {Tool} tool */
  use(tool) {
    this.finishText();
    this.tool = tool;
    this.select(null);
  }

  /** @param {Shape | null} shape */
  select(shape) {
    this.view.selected = shape;
    this.view.redraw();
    this.onChange();
  }

  /** Applies to what is drawn next, and to what is selected or being typed. @param {Partial<typeof style>} change */
  restyle(change) {
    Object.assign(style, change);
    /** @param {Shape} shape */
    const restyled = (shape) => ({ ...shape, colour: change.colour ?? shape.colour, size: change.weight ? this.#size(shape.kind) : shape.size });
    if (this.#typing) this.#typing.shape = restyled(this.#typing.shape);
    this.#placeTextBox();
    this.changeSelected(restyled);
    this.onChange();
  }

  /** @param {(shape: Shape) => Shape | null} change */
  changeSelected(change) {
    const old = this.view.selected;
    if (!old) return;
    this.view.selected = change(old);
    this.drawing.swap(old, this.view.selected);
  }

  /** Sizes grow with the picture, so that marks survive its being scaled down for the agent. @param {Shape['kind']} kind */
  #size(kind) {
    const { width, height } = this.drawing.crop;
    return Math.round(style.weight[kind === 'text' ? 'text' : 'stroke'] * Math.max(1, Math.max(width, height) / 1300));
  }

  /** @param {Point} point */
  shapeAt(point) {
    return this.drawing.shapes.findLast((shape) => hits(shape, point, slack / this.view.scale)) ?? null;
  }

  /** @param {Point} from @returns {Gesture | null} null for a drag that pans */
  begin(from) {
    const { tool } = this;
    if (this.finishText() && tool === 'text') return { move() {}, end() {} };
    if (tool === 'select') return this.#beginMove(from);
    if (tool === 'text') return { move() {}, end: () => this.typeAt(this.#inside(from)) };
    const start = this.#inside(from);
    let points = [start];
    const shape = () => /** @type {Shape} */ ({ kind: tool, points, colour: style.colour, size: this.#size('pen') });
    return {
      move: (to, constrained) => {
        const end = this.#inside(constrained && tool !== 'pen' ? constrain(tool, start, to) : to);
        points = tool === 'pen' ? [...points, end] : [start, end];
        this.view.show(tool === 'crop' ? { crop: boxAround(points) } : { shape: shape() });
      },
      end: () => {
        const box = boxAround(points);
        const dragged = distance(start, points[points.length - 1]) * this.view.scale >= slack;
        if (tool === 'crop') {
          if (Math.min(box.width, box.height) * this.view.scale >= slack) this.drawing.commit({ crop: box });
        } else if (tool === 'pen' || (dragged && (tool !== 'cover' || box.width * box.height > 0))) {
          this.drawing.swap(null, shape());
        }
      },
    };
  }

  /** @param {Point} from @returns {Gesture | null} */
  #beginMove(from) {
    const old = this.shapeAt(from);
    this.select(old);
    if (!old) return null;
    let shape = old;
    return {
      move: (to) => {
        if (shape === old && distance(from, to) * this.view.scale < slack / 2) return;
        shape = moved(old, Math.round(to.x - from.x), Math.round(to.y - from.y));
        this.view.show({ hidden: old, shape });
      },
      end: () => {
        if (shape !== old) this.changeSelected(() => shape);
      },
    };
  }

  /** @param {Point} point @returns {Point} */
  #inside(point) {
    const { x, y, width, height } = this.drawing.crop;
    return { x: Math.min(Math.max(point.x, x), x + width), y: Math.min(Math.max(point.y, y), y + height) };
  }

  /** Edits the text at a point, or starts one there. @param {Point} point */
  typeAt(point) {
    const hit = this.shapeAt(point);
    const old = hit?.kind === 'text' ? hit : null;
    const size = this.#size('text');
    /** @type {Shape} */
    const shape = old ?? { kind: 'text', points: [this.#inside({ x: point.x, y: point.y - size * 0.6 })], colour: style.colour, size, text: '' };
    const box = h('textarea', { class: 'annotator-text', 'aria-label': t('annotator.label_text'), wrap: 'off', spellcheck: false });
    box.value = shape.text ?? '';
    box.addEventListener('input', () => this.#placeTextBox());
    this.#typing = { shape, box, old };
    this.select(null);
    this.view.canvas.after(box);
    this.view.show({ hidden: old });
    this.#placeTextBox();
    box.focus({ preventScroll: true });
  }

  get isTyping() {
    return this.#typing !== null;
  }

  #placeTextBox() {
    if (!this.#typing) return;
    const { shape, box } = this.#typing;
    const { scale, origin } = this.view;
    const { x, y, width, height } = bounds({ ...shape, text: box.value });
    Object.assign(box.style, {
      left: `${origin.x + x * scale}px`, top: `${origin.y + y * scale}px`,
      width: `${(width + shape.size) * scale}px`, height: `${height * scale}px`,
      font: font(shape.size * scale), color: shape.colour, background: `${halo(shape.colour)}b0`,
    });
  }

  /** @returns {boolean} whether a text was being typed */
  finishText() {
    if (!this.#typing) return false;
    const { shape, box, old } = this.#typing;
    const text = box.value.trimEnd();
    this.#typing = null;
    this.view.canvas.focus();
    box.remove();
    this.view.show({});
    if (text !== (old?.text ?? '') || (old && shape !== old)) this.drawing.swap(old, text ? this.#keptInside({ ...shape, text }) : null);
    return true;
  }

  /** Words that ran off the picture's edge would be lost. @param {Shape} shape */
  #keptInside(shape) {
    const { crop } = this.drawing;
    const { x, y, width, height } = bounds(shape);
    const to = this.#inside({ x: Math.min(x, crop.x + crop.width - width - 4), y: Math.min(y, crop.y + crop.height - height) });
    return moved(shape, to.x - x, to.y - y);
  }
}

/** With Shift, boxes are square and arrows snap to 45°. @param {Tool} tool @param {Point} from @param {Point} to */
function constrain(tool, from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  if (tool !== 'arrow') {
    const side = Math.max(Math.abs(dx), Math.abs(dy));
    return { x: from.x + (dx < 0 ? -side : side), y: from.y + (dy < 0 ? -side : side) };
  }
  const angle = Math.round(Math.atan2(dy, dx) / (Math.PI / 4)) * (Math.PI / 4);
  return { x: from.x + Math.cos(angle) * distance(from, to), y: from.y + Math.sin(angle) * distance(from, to) };
}
