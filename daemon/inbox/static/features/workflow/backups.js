// Backs the settings up, and restores them from a backup or a chosen file.
import { api, confirmAction, h, language, showError, t, toast } from '../../lib/index.js';

const MAX_BYTES = 1 << 20;

/** @typedef {{name: string, path: string, at: string, replaced: boolean}} Backup */

/**
 * @param {HTMLElement} element
 * @param {import('../../lib/index.js').SectionContext} context
 */
export function mountBackups(element, { onChange }) {
  const list = h('ul', { class: 'backup-list' });
  const chooser = h('input', { type: 'file', accept: '.yaml,.yml', hidden: true, onchange: () => upload().catch(showError) });
  element.append(h('div', { class: 'stack' },
    h('p', { class: 'muted' }, t('backup.help')),
    h('div', { class: 'row' },
      h('button', { class: 'button', onclick: () => api('POST', '/api/backups').then(draw, showError) }, t('backup.create')),
      h('button', { class: 'button quiet', onclick: () => chooser.click() }, t('backup.from_file')), chooser),
    list));

  /** @param {Backup[]} backups */
  function draw(backups) {
    const format = new Intl.DateTimeFormat(language(), { dateStyle: 'medium', timeStyle: 'medium' });
    list.replaceChildren(...backups.map((backup) => h('li', {},
      h('span', {}, format.format(new Date(backup.at))),
      backup.replaced ? h('span', { class: 'badge' }, t('backup.replaced')) : null,
      h('span', { class: 'muted mono backup-name', title: backup.path }, backup.name),
      h('button', { class: 'button small', onclick: () => restore(backup.name).catch(showError) }, t('backup.restore')))));
  }

  /**
   * @param {string} name
   * @param {string} [upload] the file, in base64
   */
  async function restore(name, upload) {
    if (!await confirmAction({ title: t('backup.confirm', { name }), body: t('backup.confirm_body'), action: t('backup.restore') })) return;
    draw(await api('POST', '/api/backups/restore', { name, upload }));
    toast(t('config.restored', { path: name }));
  }

  async function upload() {
    const file = chooser.files?.[0];
    chooser.value = '';
    if (!file) return;
    if (file.size > MAX_BYTES) throw new Error(t('config.too_large', { path: file.name }));
    const bytes = new Uint8Array(await file.arrayBuffer());
    await restore(file.name, btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')));
  }

  const load = () => api('GET', '/api/backups').then(draw, showError);
  onChange(load);
  load();
}
