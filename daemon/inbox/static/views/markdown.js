import { mount as mountImages } from '../features/question-images.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { iconButton } from '../lib/icons.js';
import { copyText } from '../lib/toast.js';

/** A long text is laid out in parts of this many blocks, each only once it is near the screen. */
const blocksInPart = 60;

/**
 * @param {import('../lib/types.js').Question} question
 * @param {AbortSignal} signal
 */
export function renderMarkdown(question, signal) {
  const body = h('div', { class: 'markdown', onclick: copyCode });
  body.innerHTML = question.html; // made by daemon/markdown, which lets no markup of the agent's through

  const copy = iconButton('copy', t('inbox.copy_code'), () => {});
  copy.classList.add('md-copy');
  for (const block of body.querySelectorAll('.md-code')) block.append(copy.cloneNode(true));
  for (const box of body.querySelectorAll('input')) box.ariaLabel = t(box.checked ? 'inbox.task_done' : 'inbox.task_open');

  const blocks = [...body.children];
  for (let at = blocksInPart; at < blocks.length; at += blocksInPart) {
    body.append(h('div', { class: 'md-part' }, blocks.slice(at, at + blocksInPart)));
  }
  mountImages(body, question, signal);
  return body;
}

/** @param {MouseEvent} event */
function copyCode(event) {
  const code = /** @type {Element} */ (event.target).closest('.md-copy')?.parentElement?.querySelector('code');
  // Without the last line break, which would run a pasted command at once.
  if (code) copyText((code.textContent ?? '').replace(/\n$/, ''));
}
