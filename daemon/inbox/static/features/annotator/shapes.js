// Shapes are immutable values in the picture's own pixels.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/**
 * @typedef {object} Shape
 * @property {'rectangle' | 'ellipse' | 'arrow' | 'pen' | 'text' | 'cover'} kind
 * @property {Point[]} points two corners, a pen's path, or the top left of a text
 * @property {string} colour
 * @property {number} size a stroke's width, or a text's height
 * @property {string} [text]
 */
/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context */

const lineHeight = 1.25;
const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d'));

/** @param {number} size */
export const font = (size) => `600 ${size}px/${lineHeight} system-ui, sans-serif`;

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * The whole pixels that hold all the points. A cover that ended inside a pixel would let it shine through.
 * @param {Point[]} points @returns {Box}
 */
export function boxAround(points) {
  const xs = points.map((point) => point.x);
  const ys = points.map((point) => point.y);
  const x = Math.floor(Math.min(...xs));
  const y = Math.floor(Math.min(...ys));
  return { x, y, width: Math.ceil(Math.max(...xs)) - x, height: Math.ceil(Math.max(...ys)) - y };
}

/** @param {Shape} shape @returns {Box} */
export function bounds(shape) {
  if (shape.kind !== 'text') return boxAround(shape.points);
  const lines = (shape.text ?? '').split('\n');
  ruler.font = font(shape.size);
  const width = Math.max(...lines.map((line) => ruler.measureText(line).width));
  return { ...shape.points[0], width, height: lines.length * shape.size * lineHeight };
}

/** @param {Shape} shape @param {number} dx @param {number} dy @returns {Shape} */
export function moved(shape, dx, dy) {
  return { ...shape, points: shape.points.map(({ x, y }) => ({ x: x + dx, y: y + dy })) };
}

/** Outlines are hit on their line only, so that what lies inside them stays in reach.
 * @param {Shape} shape @param {Point} point @param {number} slack */
export function hits(shape, point, slack) {
  if (shape.kind === 'text' || shape.kind === 'cover') {
    const { x, y, width, height } = bounds(shape);
    return point.x >= x - slack && point.x <= x + width + slack && point.y >= y - slack && point.y <= y + height + slack;
  }
  ruler.lineWidth = shape.size + 2 * slack;
  ruler.lineCap = 'round';
  return ruler.isPointInStroke(outline(shape), point.x, point.y);
}

/** @param {Context} context @param {Shape} shape */
export function draw(context, shape) {
  context.save();
  context.fillStyle = context.strokeStyle = shape.colour;
  context.lineWidth = shape.size;
  context.lineCap = context.lineJoin = 'round';
  if (shape.kind === 'cover') {
    const { x, y, width, height } = bounds(shape);
    context.fillStyle = '#000';
    context.fillRect(x, y, width, height);
  } else if (shape.kind === 'text') {
    drawText(context, shape);
  } else if (shape.kind === 'arrow') {
    drawArrow(context, shape);
  } else {
    context.stroke(outline(shape));
  }
  context.restore();
}

/** @param {Shape} shape */
function outline({ kind, points }) {
  const path = new Path2D();
  const { x, y, width, height } = boxAround(points);
  if (kind === 'rectangle') {
    path.rect(x, y, width, height);
  } else if (kind === 'ellipse') {
    path.ellipse(x + width / 2, y + height / 2, width / 2, height / 2, 0, 0, 2 * Math.PI);
  } else {
    // Curves through the midpoints take the tremor out of a hand's line.
    path.moveTo(points[0].x, points[0].y);
    for (let i = 1; i < points.length - 1; i++) {
      const [point, next] = [points[i], points[i + 1]];
      path.quadraticCurveTo(point.x, point.y, (point.x + next.x) / 2, (point.y + next.y) / 2);
    }
    const last = points[points.length - 1];
    path.lineTo(last.x + 0.01, last.y); // a path of no length would leave no dot
  }
  return path;
}

/** @param {Context} context @param {Shape} shape */
function drawArrow(context, { points: [tail, tip], size }) {
  const length = distance(tail, tip);
  const head = Math.min(size * 5.5, length * 0.6);
  context.translate(tip.x, tip.y);
  context.rotate(Math.atan2(tip.y - tail.y, tip.x - tail.x));
  context.stroke(new Path2D(`M${-length} 0H${-head * 0.7}`));
  context.fill(new Path2D(`M0 0L${-head} ${-head / 2}L${-head * 0.8} 0L${-head} ${head / 2}z`));
}

/** @param {Context} context @param {Shape} shape */
function drawText(context, { points: [corner], size, colour, text = '' }) {
  context.font = font(size);
  context.strokeStyle = halo(colour);
  context.lineWidth = size / 4;
  // The baseline lies where CSS puts it, so that the words do not jump when typing ends.
  const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = context.measureText('x');
  text.split('\n').forEach((line, row) => {
    const baseline = corner.y + (row + 0.5) * size * lineHeight + (ascent - descent) / 2;
    context.strokeText(line, corner.x, baseline);
    context.fillText(line, corner.x, baseline);
  });
}

/** The rim that keeps text readable on any background. @param {string} colour as #rrggbb */
export function halo(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 170 ? '#111111' : '#ffffff';
}
