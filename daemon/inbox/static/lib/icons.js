import { h } from './dom.js';
import { keyHint } from './keys.js';

const ring = 'M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0';

/** @type {Record<string, string>} Strokes on a 24-unit grid. */
const paths = {
  alert: 'M12 4l9.5 16h-19zM12 10.5v4M12 17.3v.2',
  back: 'M15 5l-7 7 7 7',
  camera: 'M3 8h4l2-3h6l2 3h4v11H3zM8.5 13a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0',
  clock: `${ring}M12 7v5l3.5 2`,
  close: 'M6 6l12 12M18 6L6 18',
  copy: 'M9 9h11v11H9zM15 5V4H4v11h1',
  done: `${ring}M8 12.5l3 3 5-6.5`,
  down: 'M6 9l6 6 6-6',
  download: 'M12 4v11M7 10.5l5 5 5-5M5 20h14',
  edit: 'M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4',
  eye: 'M2 12q4-7 10-7t10 7q-4 7-10 7T2 12M9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0',
  file: 'M6 3h8l5 5v13H6zM13 3v6h6',
  globe: `${ring}M3 12h18M12 3q-7 9 0 18q7-9 0-18`,
  history: 'M4 12a8 8 0 1 1 2.5 5.8M4 12L2 9.5M4 12l2.7-2M12 8v4.5l3 1.5',
  image: 'M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 5M16 9v.2',
  inbox: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5',
  info: `${ring}M12 11v5M12 7.8v.2`,
  keyboard: 'M2.5 6h19v12h-19zM6.5 10h.1M10.2 10h.1M13.8 10h.1M17.5 10h.1M8 14.5h8',
  next: 'M5 12h14M13 6l6 6-6 6',
  paperclip: 'M20 11.5l-8 8a5 5 0 0 1-7-7l8.5-8.5a3.3 3.3 0 0 1 4.7 4.7L10 17a1.7 1.7 0 0 1-2.4-2.4L15 7.2',
  phone: 'M7 3h10v18H7zM11 17.5h2',
  plus: 'M12 5v14M5 12h14',
  search: 'M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20',
  settings: 'M4 7h9M19 7h1M4 17h1M11 17h9M13 7a3 3 0 1 0 6 0a3 3 0 1 0-6 0M5 17a3 3 0 1 0 6 0a3 3 0 1 0-6 0',
  terminal: 'M3 5h18v14H3zM7 10l3 2.5L7 15M13 15h4',
  trash: 'M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13',
  undo: 'M8 5L4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-4',
};

/** @param {string} name One of the names above, or path data. */
export function icon(name) {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  svg.setAttribute('class', 'icon');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', paths[name] ?? name);
  return svg;
}

/**
 * @param {string} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {string} [keys] As for bindKey; only shown here.
 */
export function iconButton(name, label, onclick, keys) {
  return h('button', { class: 'icon-button', 'aria-label': label, title: keyHint(label, keys), onclick }, icon(name));
}
