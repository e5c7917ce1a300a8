import { blobURL, formatBytes, h, icon, iconButton, showError, t } from '../../lib/index.js';
import { savedURL } from './attacher.js';
import { preview } from './preview.js';

/** @import { Attachment } from '../../lib/index.js' */
/** @import { Attacher } from './attacher.js' */
/** What the agent would get of an image; 0 bytes is its path only.
 * @typedef {{bytes: number, width: number, height: number, legible: boolean}} Planned */

/**
 * One attachment. Without an attacher it can only be looked at.
 * @param {Attachment} attachment @param {AbortSignal} signal @param {Attacher} [attacher]
 */
export function tile(attachment, signal, attacher) {
  const { name, path, size, width } = attachment;
  const actions = attacher && h('span', { class: 'images-tile-actions' },
    width ? iconButton('edit', t('images.annotate_named', { name }), () => attacher.annotate(attachment)) : null,
    iconButton('close', t('images.remove_named', { name }), () => attacher.remove(attachment).then(() => attacher.session.replyBox.focus())));
  if (!width) {
    const detail = size > 0 ? t('images.as_path_sized', { size: formatBytes(size) }) : t('images.as_path');
    return h('li', { class: 'images-tile file', title: path }, icon('file'),
      h('span', { class: 'images-tile-name' }, h('span', {}, name), h('span', { class: 'muted' }, detail)), actions);
  }
  const open = h('button', { class: 'images-thumbnail', 'aria-label': t('images.preview_named', { name }), title: name, onclick: show });
  blobURL(`${savedURL(attachment)}&thumbnail`, signal).then(
    (src) => open.append(h('img', { src, alt: '', draggable: 'false' })),
    () => {
      open.append(icon('image'));
      open.title = `${name}: ${t('images.gone')}`;
    });

  async function show() {
    const closed = new AbortController();
    const offers = attacher
      ? [{ label: 'images.remove', run: () => attacher.remove(attachment) }, { label: 'images.annotate', run: () => attacher.annotate(attachment) }]
      : [];
    try {
      preview(name, await blobURL(savedURL(attachment), closed.signal), offers).addEventListener('close', () => closed.abort());
    } catch (error) {
      showError(error);
    }
  }
  return h('li', { class: 'images-tile' }, open, actions, attacher && h('span', { class: 'images-tile-size' }));
}

/** @param {string} name */
export function pendingTile(name) {
  return h('li', { class: 'images-tile pending', title: name, 'aria-label': t('images.attaching', { name }) }, h('span', { class: 'images-spinner' }));
}

/** Writes on a tile what the agent will get. @param {HTMLElement} element @param {Planned | undefined} planned @param {boolean} inline */
export function showPlanned(element, planned, inline) {
  const label = /** @type {HTMLElement | null} */ (element.querySelector('.images-tile-size'));
  if (!label || !planned) return;
  const { bytes, width, height } = planned;
  label.textContent = bytes > 0 ? formatBytes(bytes) : t('images.as_path');
  label.title = bytes > 0 ? t('images.sent_at', { width, height }) : '';
  label.classList.toggle('warn', inline && !planned.legible);
}
