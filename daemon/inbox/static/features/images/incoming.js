import { dialogIsOpen, h, t } from '../../lib/index.js';

/** @import { Attacher } from './attacher.js' */

/** @param {DataTransfer} data */
function fileURLs(data) {
  return data.getData('text/uri-list').split(/\r?\n/).filter((line) => line.startsWith('file:'));
}

/** Takes files that are pasted or dropped anywhere in the window. @param {Attacher} attacher */
export function acceptFiles(attacher) {
  const { signal, replyBox } = attacher.session;
  const target = h('div', { class: 'images-drop' }, h('span', {}, t('images.drop')));
  let depth = 0;

  /** @param {Event} event @param {DataTransfer | null} data */
  function take(event, data) {
    const [files, urls] = data ? [[...data.files], fileURLs(data)] : [[], []];
    if (files.length + urls.length === 0) return;
    event.preventDefault();
    if (dialogIsOpen()) return;
    attacher.add(files, { urls, pasted: event.type === 'paste' });
    replyBox.focus();
  }

  document.addEventListener('paste', (event) => {
    const data = event.clipboardData;
    // Office programs add a picture of whatever text was copied.
    const isRichText = data?.types.includes('text/html') && data.getData('text/plain').trim().replace(/^https?:\S+$/, '') !== '';
    if (!isRichText) take(event, data);
  }, { signal });

  /** @param {DragEvent} event */
  const carriesFiles = (event) => event.dataTransfer?.types.includes('Files') ?? false;
  document.addEventListener('dragenter', (event) => {
    if (carriesFiles(event) && depth++ === 0 && !dialogIsOpen()) document.body.append(target);
  }, { signal });
  document.addEventListener('dragleave', (event) => {
    if (carriesFiles(event) && --depth <= 0) hideTarget();
  }, { signal });
  document.addEventListener('dragover', (event) => {
    if (carriesFiles(event) || event.dataTransfer?.types.includes('text/uri-list')) event.preventDefault();
  }, { signal });
  document.addEventListener('drop', (event) => {
    hideTarget();
    take(event, event.dataTransfer);
  }, { signal });
  signal.addEventListener('abort', hideTarget);

  function hideTarget() {
    depth = 0;
    target.remove();
  }
}
