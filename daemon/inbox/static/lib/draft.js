// A draft is in the daemon within moments of each key. Until the daemon says so, it is
// also in the browser's storage, which outlasts a reload and a closed window.

import { Emitter } from './dom.js';
import { Problem } from './i18n.js';
import { call, whenOnline } from './live.js';

/** @typedef {import('./types.js').Reply} Reply */

const maxLength = 1 << 20;
const betweenSaves = 150;
/** Words for a replaced question are added to its successor's draft, which is best done in whole phrases. */
const betweenLateSaves = 1500;

const windowID = sessionStorage.getItem('window') ?? crypto.randomUUID();
sessionStorage.setItem('window', windowID);
// The lock is held for the window's life: it tells others that its backups are looked after.
navigator.locks.request(windowID, { mode: 'shared' }, () => new Promise(() => {}));

/** @type {Map<string, Draft>} */
const unsaved = new Map();

export class Draft {
  text = '';
  /** @type {number[]} */
  selected = [];
  /** @type {import('./types.js').Attachment[]} */
  attachments = [];
  /** @type {Error | null} Why the daemon does not have it. */
  problem = null;
  changed = new Emitter();
  late = false;

  /** @type {Reply | null} As the daemon last told it. */
  #stored = null;
  /** Texts that the daemon may hold and this window has seen; see replies.go. */
  #bases = [''];
  #edits = 0;
  #savedEdits = 0;
  #busy = false;
  #timer = 0;

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.backup = `draft:${windowID}:${id}`;
  }

  /** @param {string} id */
  static for(id) {
    return unsaved.get(id) ?? new Draft(id);
  }

  /**
   * Takes up words that never reached the daemon.
   * @param {string} key
   */
  static recover(key) {
    const { id, text, selected, bases } = JSON.parse(localStorage.getItem(key) ?? '{}');
    if (!id || unsaved.has(id)) return;
    const draft = Object.assign(new Draft(id), { backup: key });
    draft.#bases = bases;
    draft.edit({ text, selected });
  }

  get empty() {
    return this.text.trim() === '' && this.selected.length === 0 && this.attachments.length === 0;
  }

  get saved() {
    return this.#edits === this.#savedEdits;
  }

  /** @param {{text?: string, selected?: number[]}} change */
  edit(change) {
    Object.assign(this, change);
    this.#edits++;
    unsaved.set(this.id, this);
    // The first key is saved at once, since it stops an auto-reply.
    if (this.late) this.#saveAfter(betweenLateSaves);
    else if (!this.#timer && !this.#busy) this.save();
    this.#backUp();
    this.changed.emit();
  }

  /** @param {Reply} stored */
  receive(stored) {
    this.#stored = stored;
    this.attachments = stored.attachments;
    if (!this.saved) return;
    this.text = stored.text;
    this.selected = stored.selected;
    this.#bases = [stored.text];
  }

  async save() {
    if (this.saved || this.#busy) return;
    this.#busy = true;
    const failure = await this.submit('draft').then(() => null, (error) => error);
    this.#busy = false;
    if (!failure) this.#saveAfter(betweenSaves);
  }

  /** @param {number} delay */
  #saveAfter(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      this.save();
    }, delay);
  }

  /**
   * Hands the words to the daemon.
   * @param {'draft' | 'answer' | 'finish' | 'dismiss'} purpose
   * @param {string} [text]
   */
  async submit(purpose, text = this.text) {
    const [edits, bases, typed] = [this.#edits, this.#bases, this.text];
    this.#bases = [...new Set([bases[0], ...bases.slice(-1), typed])];
    try {
      if (text.length > maxLength) throw new Problem({ key: 'limit.reply', args: ['size', String(new Blob([text]).size)] });
      await call(purpose, { id: this.id, text, selected: this.selected, bases });
      this.#settle(edits, typed);
    } catch (error) {
      const { key } = /** @type {Problem} */ (error);
      if (key === 'error.ended' || key === 'error.unknown_question') this.#settle(edits, typed);
      else this.problem = key === 'inbox.offline' ? null : /** @type {Problem} */ (error);
      if (key === 'limit.reply') this.#bases = bases;
      throw error;
    } finally {
      this.changed.emit();
    }
  }

  /**
   * @param {number} edits
   * @param {string} typed
   */
  #settle(edits, typed) {
    this.problem = null;
    this.#savedEdits = Math.max(edits, this.#savedEdits);
    this.#bases = [typed];
    if (!this.saved) return this.#backUp();
    unsaved.delete(this.id);
    localStorage.removeItem(this.backup);
    if (this.#stored) this.receive(this.#stored);
  }

  #backUp() {
    try {
      localStorage.setItem(this.backup, JSON.stringify({ id: this.id, text: this.text, selected: this.selected, bases: this.#bases }));
    } catch {
      // The storage is full. The daemon gets the draft all the same.
    }
  }
}

/** @param {(owner: string) => boolean} isOurs */
function recoverBackups(isOurs) {
  for (const key of Object.keys(localStorage)) {
    const [kind, owner] = key.split(':');
    if (kind === 'draft' && isOurs(owner)) Draft.recover(key);
  }
}

/** Saves every draft that the daemon lacks. */
export const saveDrafts = () => Promise.all([...unsaved.values()].map((draft) => draft.save()));

/** Takes up what an earlier page in this window, or a closed window, left unsaved. */
export async function recoverDrafts() {
  const { held = [] } = await navigator.locks.query();
  recoverBackups((owner) => owner === windowID || !held.some((lock) => lock.name === owner));
}

whenOnline(saveDrafts);
addEventListener('pagehide', saveDrafts);
addEventListener('blur', saveDrafts);
