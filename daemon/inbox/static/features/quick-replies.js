// The row of quick replies above the reply box.
import { bindKey, h, t } from '../lib/index.js';

const KEYED = 9;

/** @typedef {{id: string, label: string, text: string}} QuickReply */

/**
 * @param {HTMLElement} element
 * @param {import('../lib/index.js').Session} session
 */
export function mount(element, session) {
  const row = h('div', { class: 'quick-row', role: 'toolbar', 'aria-label': t('quick.title') });
  let drawn = '';

  /** @param {QuickReply | undefined} reply */
  function send(reply) {
    if (!reply || !session.state.open) return;
    const typed = session.draft.text;
    session.send({ text: typed.trim() ? `${reply.text}\n\n${typed}` : reply.text });
  }

  /**
   * @param {QuickReply} reply
   * @param {number} index
   */
  function button(reply, index) {
    const key = index < KEYED ? `Alt+Shift+${index + 1}` : null;
    return h('button', {
      class: 'chip quick-reply',
      tabindex: index === 0 ? 0 : -1,
      title: `${reply.text}\n\n${key ? `${key} · ` : ''}${t('quick.shift_click')}`,
      'aria-keyshortcuts': key,
      onclick: (/** @type {MouseEvent} */ event) => (event.shiftKey ? session.insert(reply.text) : send(reply)),
    }, h('span', {}, reply.label));
  }

  session.onChange(() => {
    const { settings } = session;
    const replies = session.state.open ? settings.quickReplies : [];
    const wanted = JSON.stringify([replies, settings.button_size, settings.custom_button_width, settings.custom_button_height]);
    if (wanted === drawn) return;
    drawn = wanted;
    row.dataset.size = settings.button_size;
    row.style.setProperty('--quick-width', `${settings.custom_button_width}px`);
    row.style.setProperty('--quick-height', `${settings.custom_button_height}px`);
    row.replaceChildren(...replies.map(button));
    element.replaceChildren(...(replies.length ? [row] : []));
  });

  row.addEventListener('keydown', (event) => moveFocus(row, event));
  row.addEventListener('wheel', (event) => {
    if (row.scrollHeight <= row.clientHeight) row.scrollLeft += event.deltaY;
  }, { passive: true });
  bindKey({
    keys: `Alt+Shift+1-${KEYED}`,
    label: 'quick.key',
    run: (_event, n) => send(session.settings.quickReplies[Number(n) - 1]),
    signal: session.signal,
  });
}

/**
 * The row is one tab stop, with the arrow keys inside it.
 * @param {HTMLElement} row
 * @param {KeyboardEvent} event
 */
function moveFocus(row, event) {
  const buttons = [...row.querySelectorAll('button')];
  const at = buttons.findIndex((button) => button === event.target);
  const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
  if (to === undefined || event.altKey) return;
  event.preventDefault();
  const next = buttons.at(to % buttons.length);
  for (const button of buttons) button.tabIndex = button === next ? 0 : -1;
  next?.focus();
}
