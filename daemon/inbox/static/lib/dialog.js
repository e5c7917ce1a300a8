import { h } from './dom.js';
import { t } from './i18n.js';
import { iconButton } from './icons.js';

/**
 * Shows a modal dialog, which is removed when it closes.
 * @param {{title: string, class?: string}} options
 * @param {...import('./dom.js').Child} children
 */
export function openDialog({ title, class: kind = '' }, ...children) {
  /** @type {HTMLDialogElement} */
  const dialog = h('dialog', { class: `dialog ${kind}`, 'aria-label': title, onclose: () => dialog.remove() },
    h('header', { class: 'dialog-head' }, h('h2', null, title), iconButton('close', t('inbox.close'), () => dialog.close(), 'Escape')),
    ...children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before something that cannot be undone. Enter cancels.
 * @param {{title: string, body?: string, action: string, danger?: boolean}} options
 * @returns {Promise<boolean>}
 */
export function confirmAction({ title, body, action, danger = false }) {
  const cancel = h('button', { class: 'button', autofocus: true, onclick: () => dialog.close() }, t('inbox.cancel'));
  const confirm = h('button', { class: danger ? 'button danger' : 'button primary', onclick: () => dialog.close('confirmed') }, action);
  const dialog = openDialog({ title, class: 'confirm' }, h('p', null, body), h('div', { class: 'row dialog-actions' }, cancel, confirm));
  return new Promise((resolve) => dialog.addEventListener('close', () => resolve(dialog.returnValue === 'confirmed')));
}
