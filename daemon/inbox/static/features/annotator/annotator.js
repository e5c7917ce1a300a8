import { confirmAction, h, isComposing, t } from '../../lib/index.js';
import { colours, Editor } from './editor.js';
import { followPointers } from './pointer.js';
import { moved } from './shapes.js';
import { controls, tools, travel, zoomStep } from './toolbar.js';

/** @import { Tool } from './editor.js' */
/**
 * @typedef {object} Job
 * @property {Blob} image
 * @property {boolean} attached whether the picture is in the reply already, and so needs no saving unless changed
 * @property {(picture: Promise<Blob>, conceals: boolean) => Promise<unknown>} save called in the same
 *   turn as the click, so that it can hold Send back. The annotator stays open if it fails.
 */

/**
 * Opens the annotator over the page.
 * @param {Job} job
 * @returns {Promise<boolean>} once it has closed: whether it saved
 */
export async function annotate({ image, attached, save }) {
  const picture = await createImageBitmap(image);
  const canvas = h('canvas', { tabindex: 0, autofocus: true, 'aria-label': t('annotator.canvas') });
  const editor = new Editor(picture, canvas, () => update());
  const { drawing, view } = editor;
  const { bar, status, update } = controls(editor);
  const abandonDrag = followPointers(editor);
  const problem = h('p', { class: 'notice danger annotator-problem', role: 'alert', hidden: true });
  const doneButton = h('button', { class: 'button primary', onclick: done }, t(attached ? 'annotator.save' : 'annotator.attach'));
  const cancelButton = h('button', { class: 'button', onclick: cancel }, t('annotator.cancel'));
  const dialog = h('dialog', { class: 'annotator', 'aria-label': t('annotator.title') },
    bar, h('div', { class: 'annotator-stage' }, canvas, problem), h('div', { class: 'annotator-foot' }, status, cancelButton, doneButton));
  let saving = false;

  async function done() {
    editor.finishText();
    if (saving) return;
    if (attached && !drawing.canUndo) return dialog.close();
    setSaving(true);
    try {
      await save(drawing.toBlob(image.type === 'image/jpeg' ? image.type : 'image/png'), drawing.conceals);
      dialog.close('saved');
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
      problem.hidden = false;
      setSaving(false);
    }
  }

  /** @param {boolean} now */
  function setSaving(now) {
    canvas.focus(); // a disabled button would drop the keyboard out of the dialog
    saving = doneButton.disabled = cancelButton.disabled = now;
    dialog.setAttribute('aria-busy', String(now));
  }

  async function cancel() {
    editor.finishText();
    if (saving) return;
    const body = t(attached && drawing.conceals ? 'annotator.discard_uncovers' : 'annotator.discard_body');
    if (!drawing.canUndo || (await confirmAction({ title: t('annotator.discard_title'), body, action: t('annotator.discard'), danger: true }))) {
      dialog.close();
    }
  }

  function escape() {
    if (abandonDrag() || editor.finishText()) return;
    if (view.selected) editor.select(null);
    else void cancel();
  }

  dialog.addEventListener('keydown', (event) => {
    event.stopPropagation(); // no key of the page's, least of all Send, works from in here
    if (isComposing(event)) return;
    const command = event.key === 'Escape' ? escape : event.key === 'Enter' && (event.ctrlKey || event.metaKey) ? done : commandFor(editor, event);
    if (!command) return;
    event.preventDefault();
    if (!saving) void command();
  });
  dialog.addEventListener('cancel', (event) => {
    event.preventDefault();
    void cancel();
  });

  const observer = new ResizeObserver(() => view.resized());
  document.body.append(dialog);
  dialog.showModal();
  observer.observe(canvas);
  view.fit();
  await new Promise((resolve) => dialog.addEventListener('close', resolve));
  observer.disconnect();
  dialog.remove();
  picture.close();
  return dialog.returnValue === 'saved';
}

/** @param {Editor} editor @param {KeyboardEvent} event @returns {(() => void) | undefined} */
function commandFor(editor, event) {
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  if (editor.isTyping) return key === 'Enter' && !event.shiftKey ? () => editor.finishText() : undefined;
  if (event.altKey) return undefined;
  if (event.ctrlKey || event.metaKey) {
    return key === 'Z' || key === 'Y' ? () => travel(editor, key === 'Y' || event.shiftKey ? 'redo' : 'undo') : undefined;
  }
  const tool = /** @type {Tool[]} */ (Object.keys(tools)).find((name) => tools[name].key === key);
  const colour = Object.values(colours)[Number(key) - 1];
  if (tool) return () => editor.use(tool);
  if (colour) return () => editor.restyle({ colour });
  const { view } = editor;
  const step = (event.shiftKey ? 10 : 1) * Math.ceil(1 / view.scale);
  /** @type {(dx: number, dy: number) => () => void} */
  const nudge = (dx, dy) => () => (view.selected ? editor.changeSelected((shape) => moved(shape, dx * step, dy * step)) : view.pan(-40 * dx, -40 * dy));
  const remove = () => editor.changeSelected(() => null);
  const zoomIn = () => view.zoom(zoomStep);
  return {
    Delete: remove, Backspace: remove,
    ArrowLeft: nudge(-1, 0), ArrowRight: nudge(1, 0), ArrowUp: nudge(0, -1), ArrowDown: nudge(0, 1),
    '+': zoomIn, '=': zoomIn, '-': () => view.zoom(1 / zoomStep), 0: () => view.fit(),
  }[key];
}
