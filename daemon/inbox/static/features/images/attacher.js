import { api, apiBlob, showError, t, toast } from '../../lib/index.js';

/** @import { Attachment, Session } from '../../lib/index.js' */

const maxFileBytes = 256 * 2 ** 20;

/** @type {Attacher | null} */
let onScreen = null;

/** The attacher of the reply box on screen, if there is one. */
export const currentAttacher = () => onScreen;

/** @param {Attachment} attachment */
export const savedURL = ({ path }) => `/api/images/saved?${new URLSearchParams({ path })}`;

/** Everything that adds to or changes one question's attachments. */
export class Attacher {
  /** Files on their way, in order. @type {Array<{name: string}>} */
  pending = [];
  /** Why files were refused. @type {Error[]} */
  problems = [];
  /** Counts saved annotations, which change a picture but not its path. */
  revision = 0;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #annotating = false;

  /** @param {Session} session @param {() => void} onChange */
  constructor(session, onChange) {
    this.session = session;
    this.onChange = onChange;
    this.base = `/api/images/${encodeURIComponent(session.question.id)}`;
    onScreen = this;
    session.signal.addEventListener('abort', () => {
      if (onScreen === this) onScreen = null;
    });
  }

  /**
   * Attaches files in order. One that is refused holds back neither the others nor the text.
   * @param {File[]} files
   * @param {{urls?: string[], pasted?: boolean}} [origin] where their real paths may be found; URLs may also come alone
   */
  add(files, { urls = [], pasted = false } = {}) {
    /** @param {object} link */
    const byPath = (link) => api('POST', `${this.base}/links`, link);
    this.problems = [];
    this.session.engage();
    for (const file of files) {
      const { name, size } = file;
      // An image is copied in any case.
      const mayHavePath = (urls.length > 0 || pasted) && !/^image\/(png|jpeg|gif|bmp|webp)$/.test(file.type);
      this.#queue(name, async () => (mayHavePath && (await byPath({ urls, pasted, file: { name, size } }))) || this.#upload(name, file));
    }
    if (files.length === 0) for (const url of urls) this.#queue(url, () => byPath({ urls: [url] }));
  }

  /** @param {string} name @param {() => Promise<unknown>} work */
  #queue(name, work) {
    const entry = { name };
    this.pending.push(entry);
    const explain = (/** @type {any} */ error) => this.report(error.key === 'inbox.offline' ? new Error(t('images.cut_off', { name })) : error);
    this.#last = this.#last.then(work).catch(explain).finally(() => {
      this.pending = this.pending.filter((other) => other !== entry);
      this.onChange();
    });
    this.session.holdSend(this.#last);
    this.onChange();
  }

  /** @param {string} name @param {Blob} content */
  async #upload(name, content) {
    if (content.size > maxFileBytes) throw new Error(t('images.too_large', { name, limit: '256 MiB' }));
    await content.slice(0, 1).arrayBuffer().catch(() => {
      throw new Error(t('images.not_a_file', { name })); // a folder, most likely
    });
    return api('POST', `${this.base}/attachments?${new URLSearchParams({ name })}`, content);
  }

  /** @param {unknown} error */
  report(error) {
    // The strip is about to go, or has gone.
    if (this.session.ending || this.session.signal.aborted) showError(error);
    this.problems.push(/** @type {Error} */ (error));
    this.onChange();
  }

  /** @param {Attachment} attachment */
  remove({ path }) {
    const removed = api('DELETE', `${this.base}/attachments?${new URLSearchParams({ path })}`);
    this.session.holdSend(removed);
    return removed.catch((error) => this.report(error));
  }

  /** Whether the agent gets pictures, not just paths. On another machine a path is no use. */
  get inline() {
    return Boolean(this.session.settings['images.inline'] || this.session.question.remote);
  }

  /** The screen goes straight to the annotator, so only what is left of it is ever saved. */
  screenshot() {
    const name = `screenshot-${new Date().toTimeString().slice(0, 8).replaceAll(':', '')}.png`;
    return this.annotateCopy(name, () => {
      // On Wayland no program can minimise a window, so the daemon waits for the user to leave it.
      const reminder = setTimeout(() => document.hasFocus() && toast(t('images.switch_window')), 300);
      return apiBlob('POST', '/api/images/screenshot').finally(() => clearTimeout(reminder));
    });
  }

  /** Attaches an annotated copy of a picture. @param {string} name @param {() => Promise<Blob>} load */
  annotateCopy(name, load) {
    return this.#annotate(load, false, async (picture) => {
      const content = await picture;
      return this.#upload(name.replace(/\.\w{3,4}$/, '') + (content.type === 'image/jpeg' ? '.jpg' : '.png'), content);
    });
  }

  /** @param {Attachment} attachment */
  async annotate(attachment) {
    let triedToConceal = false;
    const saved = await this.#annotate(() => apiBlob('GET', savedURL(attachment)), true, async (picture, conceals) => {
      triedToConceal ||= conceals;
      const { late } = await api('PUT', savedURL(attachment) + (conceals ? '&conceals' : ''), await picture);
      if (late) showError(new Error(t('images.sent_before_saved', { name: attachment.name })));
      this.revision++;
      this.onChange();
    });
    if (triedToConceal && !saved) await this.remove(attachment);
  }

  /**
   * @param {() => Promise<Blob>} load @param {boolean} attached
   * @param {(picture: Promise<Blob>, conceals: boolean) => Promise<unknown>} save
   */
  async #annotate(load, attached, save) {
    if (this.#annotating) return false;
    this.#annotating = true;
    this.session.engage();
    try {
      const [{ annotate }, image] = await Promise.all([import('../annotator/annotator.js'), load()]);
      if (image.size === 0) return false; // the desktop's own screenshot dialog was cancelled
      return await annotate({
        image,
        attached,
        save: (picture, conceals) => {
          const saved = save(picture, conceals);
          this.session.holdSend(saved);
          return saved;
        },
      });
    } catch (error) {
      this.report(error);
      return false;
    } finally {
      this.#annotating = false;
      if (!this.session.signal.aborted) this.session.replyBox.focus();
    }
  }
}
