import { h, iconButton, t } from '../../lib/index.js';
import { colours, weights } from './editor.js';

/** @import { Editor, Tool } from './editor.js' */

/** @type {Record<Tool, {key: string, icon: string}>} */
export const tools = {
  select: { key: 'V', icon: 'M5 3l14 8-6.5 2L10 20z' },
  rectangle: { key: 'R', icon: 'M4 5h16v14H4z' },
  ellipse: { key: 'E', icon: 'M3 12a9 7.5 0 1 0 18 0a9 7.5 0 1 0-18 0' },
  arrow: { key: 'A', icon: 'M5 19L19 5M10 5h9v9' },
  pen: { key: 'P', icon: 'M3 16c3-8 6-11 7.5-9.5S7 17 10 18s5-7 7-6.5 0 5.5 4 4' },
  text: { key: 'T', icon: 'M5 7V5h14v2M12 5v14M9 19h6' },
  cover: { key: 'H', icon: 'M2 12q4-7 10-7t10 7q-4 7-10 7T2 12M9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0M4 3l16 18' },
  crop: { key: 'C', icon: 'M6 2v16h16M2 6h16v16' },
};

export const zoomStep = 1.4;

/**
 * The annotator's controls. `update` brings them in line with the editor.
 * @param {Editor} editor
 */
export function controls(editor) {
  const { drawing, view } = editor;
  /** @type {Array<() => void>} */
  const updates = [];
  /** @param {HTMLElement} button @param {() => boolean} isOn */
  const toggle = (button, isOn) => {
    updates.push(() => button.setAttribute('aria-pressed', String(isOn())));
    return button;
  };
  /** @param {string} label @param {HTMLElement[]} children */
  const group = (label, children) => h('div', { class: 'annotator-group', role: 'group', 'aria-label': t(label) }, children);
  /** @param {string} label @param {() => void} onclick @param {Partial<CSSStyleDeclaration>} look @param {string} kind */
  const sample = (label, onclick, look, kind) => {
    const mark = h('span', { class: kind });
    Object.assign(mark.style, look);
    return h('button', { class: 'icon-button', title: t(label), 'aria-label': t(label), onclick }, mark);
  };

  const toolButtons = /** @type {Tool[]} */ (Object.keys(tools)).map((tool) => toggle(
    iconButton(tools[tool].icon, t(`annotator.tool.${tool}`), () => editor.use(tool), tools[tool].key),
    () => editor.tool === tool));
  const colourButtons = Object.entries(colours).map(([name, colour]) => toggle(
    sample(`annotator.colour.${name}`, () => editor.restyle({ colour }), { background: colour }, 'annotator-swatch'),
    () => editor.style.colour === colour));
  const weightButtons = Object.entries(weights).map(([name, weight]) => toggle(
    sample(`annotator.weight.${name}`, () => editor.restyle({ weight }), { height: `${weight.stroke * 0.75}px` }, 'annotator-weight'),
    () => editor.style.weight === weight));
  const undo = iconButton('M9 14L4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3', t('annotator.undo'), () => travel(editor, 'undo'), 'Mod+Z');
  const redo = iconButton('M15 14l5-5-5-5M20 9H10a6 6 0 0 0 0 12h3', t('annotator.redo'), () => travel(editor, 'redo'), 'Mod+Shift+Z');
  const fit = h('button', { class: 'button quiet small annotator-zoom', title: `${t('annotator.fit')} (0)`, onclick: () => view.fit() });
  const hint = h('span', { class: 'annotator-hint muted' });
  const size = h('span', { class: 'annotator-size muted' });
  updates.push(() => {
    undo.disabled = !drawing.canUndo;
    redo.disabled = !drawing.canRedo;
    fit.textContent = `${Math.round(view.scale * 100)}%`;
    hint.textContent = t(`annotator.hint.${editor.tool}`);
    size.textContent = `${drawing.crop.width} × ${drawing.crop.height}`;
    view.canvas.dataset.tool = editor.tool;
  });

  const bar = h('div', { class: 'annotator-bar' },
    group('annotator.tools', toolButtons), group('annotator.colours', colourButtons),
    group('annotator.weights', weightButtons), group('annotator.history', [undo, redo]));
  // A click on a colour must leave the caret in the text that it colours.
  bar.addEventListener('mousedown', (event) => event.preventDefault());
  const zoom = group('annotator.zoom', [
    iconButton('M5 12h14', t('annotator.zoom_out'), () => view.zoom(1 / zoomStep), '-'),
    fit,
    iconButton('M5 12h14M12 5v14', t('annotator.zoom_in'), () => view.zoom(zoomStep), '+'),
  ]);
  return { bar, status: [zoom, size, hint], update: () => updates.forEach((update) => update()) };
}

/** @param {Editor} editor @param {'undo' | 'redo'} way */
export function travel(editor, way) {
  editor.finishText();
  editor.drawing[way]();
}
