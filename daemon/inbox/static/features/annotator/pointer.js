import { distance } from './shapes.js';

/** @import { Editor, Gesture } from './editor.js' */
/** @import { Point } from './shapes.js' */

/**
 * Connects mouse, pen and fingers: one draws; two fingers, the middle button and the wheel move the view.
 * @param {Editor} editor
 * @returns {() => boolean} abandons the drag under way, and tells whether there was one
 */
export function followPointers(editor) {
  const { view } = editor;
  const { canvas } = view;
  /** @type {Map<number, Point>} */
  const down = new Map();
  /** @type {Gesture | null} */
  let gesture = null;

  const abandon = () => {
    const wasDrawing = gesture !== null;
    gesture = null;
    if (wasDrawing) view.show({});
    return wasDrawing;
  };

  canvas.addEventListener('pointerdown', (event) => {
    if (event.button > 1) return;
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, view.onCanvas(event));
    if (down.size > 1 || event.button === 1) abandon();
    else gesture = editor.begin(view.inPicture(event));
  });
  // The mousedown that follows a tap would take the focus from a new text box.
  canvas.addEventListener('mousedown', (event) => event.preventDefault());

  canvas.addEventListener('pointermove', (event) => {
    const before = down.get(event.pointerId);
    if (!before) {
      canvas.classList.toggle('over-shape', editor.tool === 'select' && editor.shapeAt(view.inPicture(event)) !== null);
      return;
    }
    const now = view.onCanvas(event);
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    down.set(event.pointerId, now);
    if (gesture) {
      const steps = editor.tool === 'pen' ? (event.getCoalescedEvents?.() ?? []) : [];
      for (const step of steps.length > 0 ? steps : [event]) gesture.move(view.inPicture(step), event.shiftKey);
    } else if (other) {
      view.zoom(distance(now, other) / Math.max(distance(before, other), 1), { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 });
      view.pan((now.x - before.x) / 2, (now.y - before.y) / 2);
    } else {
      view.pan(now.x - before.x, now.y - before.y);
    }
  });

  canvas.addEventListener('pointerup', (event) => {
    down.delete(event.pointerId);
    const finished = gesture;
    abandon();
    finished?.end();
  });
  canvas.addEventListener('pointercancel', (event) => {
    down.delete(event.pointerId);
    abandon();
  });

  canvas.addEventListener('dblclick', (event) => {
    const point = view.inPicture(event);
    if (editor.tool === 'select' && editor.shapeAt(point)?.kind === 'text') editor.typeAt(point);
  });

  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    // A touchpad's pinch arrives as Ctrl with small steps, a wheel's notch as one large step.
    if (event.ctrlKey || event.metaKey) view.zoom(Math.exp(-Math.min(Math.max(event.deltaY, -25), 25) / 100), view.onCanvas(event));
    else view.pan(-event.deltaX, -event.deltaY);
  }, { passive: false });

  return abandon;
}
