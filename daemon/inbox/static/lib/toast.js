import { h, withCode } from './dom.js';
import { t } from './i18n.js';
import { icon } from './icons.js';

// A popover, so that it shows above a modal dialog too.
const tray = h('div', { class: 'toasts', popover: 'manual' });
const spoken = h('div', { class: 'visually-hidden', role: 'status' });
document.body.append(tray, spoken);

/**
 * Says something to a screen reader only.
 * @param {string} text
 */
export function announce(text) {
  spoken.textContent = text;
}

/**
 * @param {string} text
 * @param {{hint?: string, failed?: boolean}} [options]
 */
export function toast(text, { hint = '', failed = false } = {}) {
  const note = h('div', { class: failed ? 'toast failed' : 'toast', onclick: () => note.remove() },
    icon(failed ? 'alert' : 'info'), h('div', null, text, hint && h('div', { class: 'toast-hint' }, withCode(hint))));
  const others = [...tray.children].filter((other) => other.textContent !== note.textContent);
  tray.replaceChildren(...others.slice(-2), note);
  tray.togglePopover?.(false);
  tray.togglePopover?.(true);
  announce(`${text} ${hint}`);
  setTimeout(() => note.remove(), failed ? 9000 : 3500);
}

/** @param {any} error An aborted request is no news. */
export function showError(error) {
  if (error?.name !== 'AbortError') toast(error?.message ?? String(error), { hint: error?.hint, failed: true });
}

/** @param {string} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast(t('inbox.copied'));
  } catch {
    toast(t('inbox.copy_failed'), { failed: true });
  }
}
