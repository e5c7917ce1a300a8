// One question, open or ended: who asks, the text, and the composer or the outcome.

import { blobURL } from '../lib/api.js';
import { fill, h, Latest, onAbort, setText } from '../lib/dom.js';
import { fetchQuestion, follow } from '../lib/follow.js';
import { formatDate, originName } from '../lib/format.js';
import { languageChanged, Problem, t, useLanguage } from '../lib/i18n.js';
import { icon, iconButton } from '../lib/icons.js';
import { bindKey } from '../lib/keys.js';
import { onMessage } from '../lib/live.js';
import { model } from '../lib/model.js';
import { Session } from '../lib/session.js';
import { copyText } from '../lib/toast.js';
import { composer } from './composer.js';
import { renderMarkdown } from './markdown.js';
import { outcomeBar, replies } from './outcome.js';
import { earlierTurns } from './turns.js';

/**
 * @typedef {import('../lib/types.js').Question} Question
 * @typedef {import('../lib/follow.js').Followed} Followed
 * @typedef {object} Host What the view around the reader supplies.
 * @property {import('./list.js').List} list
 * @property {() => false | string[]} placeholder An icon, a title and a hint, for when nothing is chosen.
 * @property {(id: string) => void} onChoose
 * @property {() => void} onGone The question on screen was deleted from the history.
 * @property {() => string} [next] The question to go on to.
 * @property {() => void} [onEnded] The user ended the question.
 * @property {() => void} [onChange]
 */

/** @type {Reader | null} */
let onScreen = null;

/**
 * Where a quick switch should write: the shown question's project if that has its own value, else globally.
 * @param {string} key
 */
export const readerProject = (key) => (onScreen?.followed?.settings.ownKeys.includes(key) && onScreen.question?.project) || '';

export class Reader {
  id = '';
  /** @type {Question | null} */
  question = null;
  /** @type {Followed | null} */
  followed = null;

  #frame;
  #host;
  #showing;
  #drawing = new Latest();
  /** @type {Session | null} */
  #session = null;
  #scroller = h('div');
  #unasked = false;

  /**
   * @param {import('./shell.js').Frame} frame
   * @param {Host} host
   */
  constructor(frame, host) {
    this.#frame = frame;
    this.#host = host;
    this.#showing = new Latest(frame.signal);
    onScreen = this;
    onAbort(frame.signal, () => (onScreen = null));
    languageChanged.on(() => this.#redraw(), frame.signal);
    bindKey({ keys: 'Escape', label: 'keys.list', signal: frame.signal, run: () => this.#leave() });
  }

  /** Whether moving away would hide something that the user has not seen delivered. */
  get holdsWords() {
    if (!this.followed || !this.#session) return false;
    return this.followed.state.late.length > 0 || (this.#session.replyBox.isConnected && !this.followed.draft.empty);
  }

  /**
   * @param {string} id Empty for none.
   * @param {{enter?: boolean, unasked?: boolean}} [options] `enter` moves the focus here.
   */
  async show(id, { enter = false, unasked = false } = {}) {
    if (enter) this.#frame.reveal('main');
    if (id && id === this.id && this.question) return enter && this.#enter();
    const signal = this.#showing.next();
    Object.assign(this, { id, question: null, followed: null });
    this.#unasked = unasked;
    if (!id) return this.#drawPlaceholder();
    // From this moment no key can reach the last question.
    this.#frame.main.firstElementChild?.setAttribute('inert', '');
    try {
      const [question, followed] = await Promise.all([fetchQuestion(id, signal), follow(id, signal)]);
      await useLanguage(followed.settings.lang);
      signal.throwIfAborted();
      Object.assign(this, { question, followed });
      this.#drawing = new Latest(signal);
      followed.changed.on(() => {
        useLanguage(followed.settings.lang);
        this.#host.onChange?.();
      }, signal);
      onMessage('gone', (message) => message.id === id && !this.holdsWords && this.#host.onGone(), signal);
      this.#draw(question, followed);
      if (enter) this.#enter();
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Problem)) throw error;
      this.id = '';
      this.#drawPlaceholder(['alert', error.message, '']);
    }
  }

  #enter() {
    const box = this.#session?.replyBox;
    (box?.isConnected ? box : this.#scroller).focus({ preventScroll: true });
  }

  #leave() {
    this.#frame.reveal('side');
    this.#host.list.element.focus();
  }

  #drawPlaceholder(content = this.#host.placeholder()) {
    const [picture, title, hint] = content || [];
    fill(this.#frame.main, content && h('div', { class: 'placeholder' }, icon(picture), h('h1', null, title), h('p', null, hint)));
    useLanguage(model.settings.lang);
  }

  /** Draws the same question in another language, with the caret and the scroll where they were. */
  #redraw() {
    if (!this.id) return this.#drawPlaceholder();
    if (!this.question || !this.followed) return;
    const [old, top, hadFocus] = [this.#session?.replyBox, this.#scroller.scrollTop, this.#frame.main.contains(document.activeElement)];
    this.#unasked = false;
    this.#draw(this.question, this.followed);
    this.#scroller.scrollTop = top;
    if (old) this.#session?.replyBox.setSelectionRange(old.selectionStart, old.selectionEnd);
    if (hadFocus) this.#enter();
  }

  /**
   * @param {Question} question
   * @param {Followed} followed
   */
  #draw(question, followed) {
    const signal = this.#drawing.next();
    const said = h('div', { class: 'said' });
    const dock = h('div', { class: 'dock' });
    this.#scroller = h('div', { class: 'reader-scroll', tabindex: 0, role: 'region', 'aria-label': t('export.question') },
      h('div', { class: 'column' }, question.hasTurns && earlierTurns(question, signal), renderMarkdown(question, signal), said));
    fill(this.#frame.main, h('article', { class: isShort(question) ? 'reader short' : 'reader', 'data-id': question.id }, this.#head(question, followed, signal), this.#scroller, dock));

    const open = new AbortController();
    this.#session = null;
    if (followed.state.open) {
      const onEnded = () => !signal.aborted && this.#host.onEnded?.();
      this.#session = new Session(question, followed, { signal: AbortSignal.any([signal, open.signal]), unasked: this.#unasked, onEnded });
      composer(dock, this.#session, followed, signal);
    }
    this.#followOutcome(question, followed, { said, dock, open, signal });
    this.#bindKeys(question, followed, signal);
  }

  /**
   * @param {Question} question
   * @param {Followed} followed
   * @param {{said: HTMLElement, dock: HTMLElement, open: AbortController, signal: AbortSignal}} parts
   */
  #followOutcome(question, followed, { said, dock, open, signal }) {
    const bar = h('div', { class: 'outcome', role: 'status' });
    let drawn = '';
    const update = () => {
      const { state, draft } = followed;
      if (state.open) return;
      const hadFocus = dock.contains(document.activeElement);
      open.abort();
      // Words that were still being typed keep their box, and the caret.
      if (draft.text.trim() === '' || this.#session?.ending) dock.querySelector('.composer')?.remove();
      const typing = dock.querySelector('.composer') !== null;
      const next = state.successor || this.#host.next?.() || '';
      const look = JSON.stringify([state, next, typing]);
      if (look === drawn) return;
      fill(said, replies(question, state, { withDraft: !typing, signal }));
      fill(bar, outcomeBar(question, state, { typing, copy: () => wordsOf(followed), next: next ? () => this.#host.onChoose(next) : null }));
      if (!drawn) dock.prepend(bar);
      if (!drawn && this.#session) requestAnimationFrame(() => said.scrollIntoView({ block: 'nearest' }));
      if (hadFocus && !dock.contains(document.activeElement)) this.#enter();
      drawn = look;
    };
    followed.changed.on(update, signal);
    model.rowsChanged.on(update, signal);
    update();
  }

  /**
   * @param {Question} question
   * @param {Followed} followed
   * @param {AbortSignal} signal
   */
  #head(question, followed, signal) {
    const presence = h('span', { class: 'presence', role: 'status' });
    const update = () => {
      const { open, agentWaiting, agentMessage } = followed.state;
      setText(presence, open ? t(agentMessage, { client: question.client }) : '');
      presence.classList.toggle('live', agentWaiting);
    };
    followed.changed.on(update, signal);
    update();
    const picture = question.hasIcon && h('img', { class: 'logo', alt: '', hidden: true });
    if (picture) blobURL(`/api/icon?question=${encodeURIComponent(question.id)}`, signal).then((src) => Object.assign(picture, { src, hidden: false }), () => {});
    const back = iconButton('back', t('keys.list'), () => this.#leave(), 'Escape');
    back.classList.add('back');
    const details = [question.projectName && question.client, formatDate(question.askedAt), question.folder !== question.projectName && question.folder];
    return h('header', { class: 'reader-head' }, back, picture,
      h('div', { class: 'reader-title' },
        h('h1', null, originName(question), question.remote && h('span', { class: 'badge warn' }, t('inbox.remote'))),
        h('p', { title: question.project }, details.filter(Boolean).join(' · '))),
      presence, iconButton('copy', t('inbox.copy_question'), () => copyText(question.summary), 'Alt+Shift+C'));
  }

  /**
   * @param {Question} question
   * @param {Followed} followed
   * @param {AbortSignal} signal
   */
  #bindKeys(question, followed, signal) {
    const scroll = (/** @type {number} */ pages) => this.#scroller.scrollBy({ top: pages * this.#scroller.clientHeight * 0.85 });
    bindKey({ keys: 'Alt+R', label: 'keys.reply_box', signal, run: () => this.show(question.id, { enter: true }) });
    bindKey({ keys: 'PageDown', label: 'keys.scroll_down', repeats: true, signal, run: () => scroll(1) });
    bindKey({ keys: 'PageUp', label: 'keys.scroll_up', repeats: true, signal, run: () => scroll(-1) });
    bindKey({ keys: 'Alt+C', label: 'inbox.copy_reply', signal, run: () => wordsOf(followed) && copyText(wordsOf(followed)) });
    bindKey({ keys: 'Alt+Shift+C', label: 'inbox.copy_question', signal, run: () => copyText(question.summary) });
  }
}

/** @param {Followed} followed What the user would want to paste: words that reached nobody come first. */
const wordsOf = ({ draft, state }) => (draft.text.trim() && draft.text) || state.late.at(-1) || state.outcome?.answer || '';

/** @param {Question} question Images load later, and would move the buttons under the mouse. */
const isShort = ({ html, imageCount }) => html.length < 4000 && imageCount === 0 && !html.includes('md-image');
