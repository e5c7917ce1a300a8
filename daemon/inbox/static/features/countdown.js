// Announces a pending auto-reply, and stops it when the human starts on a reply.
import { setText } from '../lib/dom.js';
import { api, h, showError, t } from '../lib/index.js';
import { clock } from './workflow/clock.js';

/**
 * @param {HTMLElement} element
 * @param {import('../lib/index.js').Session} session
 */
export function mount(element, session) {
  const left = h('strong', { class: 'countdown-left' });
  const text = h('span', { class: 'countdown-text' });
  const notice = h('div', { class: 'notice warn countdown', role: 'timer' },
    left, text, h('button', { class: 'button small', onclick: () => stop().catch(showError) }, t('autoreply.stop')));
  let timer = 0;
  let stopping = false;

  async function stop() {
    if (stopping || !session.state.open) return;
    stopping = true;
    try {
      await api('POST', `/api/auto-reply/stop/${encodeURIComponent(session.question.id)}`);
    } catch (error) {
      stopping = false;
      throw error;
    }
  }

  function draw() {
    clearTimeout(timer);
    const countdown = session.state.open && session.state.countdown;
    if (!countdown) {
      element.replaceChildren();
      return;
    }
    const remaining = Math.max(0, new Date(countdown.at).getTime() - Date.now());
    left.textContent = t('autoreply.countdown', { time: clock(Math.ceil(remaining / 1000)) });
    setText(text, countdown.text);
    if (!notice.isConnected) element.append(notice);
    if (remaining > 0) timer = window.setTimeout(draw, remaining % 1000 || 1000);
  }

  // The first key counts, before any draft is saved. If this request fails, the draft does the same.
  const began = () => stop().catch(() => {});
  session.replyBox.addEventListener('input', began, { signal: session.signal });
  session.replyBox.addEventListener('compositionstart', began, { signal: session.signal });
  element.ownerDocument.addEventListener('traybridge:engaged', began, { signal: session.signal });
  session.signal.addEventListener('abort', () => {
    clearTimeout(timer);
    element.replaceChildren();
  });
  session.onChange(() => {
    if (session.state.countdown && session.draft.selected?.length) began();
    draw();
  });
}
