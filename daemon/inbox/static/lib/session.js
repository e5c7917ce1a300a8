import { h } from './dom.js';
import { t } from './i18n.js';
import { onMessage } from './live.js';
import { showError, toast } from './toast.js';

/** How long after a question came up by itself an ending may have been meant for something else. */
const keyGrace = 1000;
const clickGrace = 450;

let byKey = false;
let lastEnding = -Infinity;
let focusedAt = -Infinity;
let offeredAt = -Infinity;
addEventListener('keydown', () => (byKey = true), true);
addEventListener('pointerdown', () => (byKey = false), true);
addEventListener('focus', () => (focusedAt = performance.now()));
onMessage('offer', () => (offeredAt = performance.now()));

/** The user's dealings with one open question. It is bound to that question's id for good. */
export class Session {
  /** Where features put their buttons. */
  tools = h('div', { class: 'composer-tools' });
  replyBox = h('textarea', { class: 'reply-box', 'aria-label': t('inbox.reply'), rows: 2, dir: 'auto' });
  /** True from the moment that the user ends the question until that fails. */
  ending = false;

  #followed;
  #onEnded;
  #shownAt;
  #touchedAt = -Infinity;
  /** @type {Set<Promise<unknown>>} */
  #holds = new Set();

  /**
   * @param {import('./types.js').Question} question
   * @param {import('./follow.js').Followed} followed
   * @param {{signal: AbortSignal, unasked: boolean, onEnded: () => void}} options `unasked`: the user did not choose this question.
   */
  constructor(question, followed, { signal, unasked, onEnded }) {
    this.question = question;
    this.signal = signal;
    this.#followed = followed;
    this.#onEnded = onEnded;
    this.#shownAt = unasked ? performance.now() : -Infinity;
  }

  get state() {
    return this.#followed.state;
  }

  get settings() {
    return this.#followed.settings;
  }

  get draft() {
    return this.#followed.draft;
  }

  /** @param {() => unknown} listener Runs now, and after each change of state, draft or settings. */
  onChange(listener) {
    this.#followed.changed.on(listener, this.signal);
    listener();
  }

  /** @param {{text?: string, selected?: number[]}} change */
  edit(change) {
    this.#touchedAt = performance.now();
    this.draft.edit(change);
  }

  /** Stops an auto-reply when work on a reply begins that has no draft to show yet. */
  engage() {
    if (!this.signal.aborted) document.dispatchEvent(new Event('traybridge:engaged'));
  }

  /** @param {string} text Goes in at the caret. */
  insert(text) {
    this.replyBox.focus();
    this.replyBox.setRangeText(text, this.replyBox.selectionStart, this.replyBox.selectionEnd, 'end');
    this.edit({ text: this.replyBox.value });
  }

  /** @param {Promise<unknown>} work Sending waits for it, and is called off if it fails. */
  holdSend(work) {
    this.#touchedAt = performance.now();
    this.#holds.add(work);
    work.catch(() => {}).then(() => this.#holds.delete(work));
  }

  /** @param {{text?: string}} [instead] Text to send in place of what is typed. */
  send({ text } = {}) {
    return this.#end('answer', text);
  }

  finish() {
    return this.#end('finish');
  }

  dismiss() {
    return this.#end('dismiss');
  }

  /** A key meant for the editor, or the second half of a double click, must end nothing. */
  #isStray() {
    const now = performance.now();
    if (!byKey) return this.#shownAt >= lastEnding && this.#touchedAt < this.#shownAt && now - lastEnding < clickGrace;
    const cameUp = Math.max(this.#shownAt, offeredAt);
    if (this.draft.empty) return now - Math.max(cameUp, focusedAt) < keyGrace;
    return now - cameUp < keyGrace && this.#touchedAt < cameUp;
  }

  /**
   * @param {'answer' | 'finish' | 'dismiss'} purpose
   * @param {string} [text]
   * @returns {Promise<boolean>} Whether this ended the question.
   */
  async #end(purpose, text) {
    // A narrow window may be showing the list instead.
    if (this.ending || this.signal.aborted || !this.replyBox.offsetParent) return false;
    if (this.#isStray()) {
      toast(t('inbox.too_soon'));
      return false;
    }
    this.ending = true;
    this.#followed.changed.emit();
    try {
      // A feature that failed has said why.
      if (this.#holds.size > 0 && !await Promise.all(this.#holds).catch(() => null)) return false;
      await this.draft.submit(purpose, text);
      lastEnding = performance.now();
      this.#onEnded();
      return true;
    } catch (error) {
      showError(/** @type {any} */ (error).key === 'error.ended' ? new Error(t('inbox.too_late')) : error);
      return false;
    } finally {
      this.ending = false;
      this.#followed.changed.emit();
    }
  }
}
