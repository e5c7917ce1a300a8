// Backs the settings and the rules up, and restores them from a backup or a chosen file.
import { formatDate } from '../../lib/format.js';
import { api, confirmAction, h, showError, t, toast } from '../../lib/index.js';

/** @typedef {{name: string, path: string, at: string, replaced: boolean}} Backup */

/**
 * @param {HTMLElement} element
 * @param {import('../../lib/index.js').SectionContext} context
 */
export function mountBackups(element, { onChange }) {
  const list = h('ul', { class: 'backup-list' });
  const chooser = h('input', { type: 'file', accept: '.zip,.yaml,.yml', hidden: true, onchange: upload });
  element.append(h('div', { class: 'stack' },
    h('p', { class: 'muted' }, t('backup.help')),
    h('div', { class: 'row' },
      h('button', { class: 'button', onclick: () => api('POST', '/api/backups').then(draw, showError) }, t('backup.create')),
      h('button', { class: 'button quiet', onclick: () => chooser.click() }, t('backup.from_file')), chooser),
    list));

  /** @param {Backup[]} backups */
  function draw(backups) {
    list.replaceChildren(...backups.map((backup) => h('li', {},
      h('span', {}, formatDate(backup.at)),
      backup.replaced && h('span', { class: 'badge' }, t('backup.replaced')),
      h('span', { class: 'muted mono backup-name', title: backup.path }, backup.name),
      h('button', { class: 'button small', onclick: () => restore(backup.name).catch(showError) }, t('backup.restore')))));
  }

  /**
   * @param {string} name
   * @param {File} [file] Without it, the name is one of the list's.
   */
  async function restore(name, file) {
    if (!await confirmAction({ title: t('backup.confirm', { name }), body: t('backup.confirm_body'), action: t('backup.restore') })) return;
    draw(await api('POST', `/api/backups/${file ? 'upload' : 'restore'}/${encodeURIComponent(name)}`, file));
    toast(t('config.restored', { path: name }));
  }

  function upload() {
    const file = chooser.files?.[0];
    chooser.value = '';
    if (file) restore(file.name, file).catch(showError);
  }

  const load = () => api('GET', '/api/backups').then(draw, showError);
  onChange(load);
  load();
}
