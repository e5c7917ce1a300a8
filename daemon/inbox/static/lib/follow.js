// Keeps the questions that are on screen up to date.

import { api } from './api.js';
import { Emitter, onAbort } from './dom.js';
import { Draft } from './draft.js';
import { Problem } from './i18n.js';
import { notify, onMessage, whenOnline } from './live.js';
import { model } from './model.js';

/**
 * @typedef {object} Followed
 * @property {import('./types.js').State} state
 * @property {import('./types.js').Settings} settings
 * @property {Draft} draft
 * @property {Emitter} changed
 */

/** @type {Set<{id: string}>} */
const watches = new Set();

const sendWatches = () => notify('watch', { ids: [...new Set([...watches].map(({ id }) => id))].reverse() });
whenOnline(sendWatches);

/**
 * Resolves once the daemon has told the question's state, however long it is away.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Followed>}
 */
export function follow(id, signal) {
  const watch = { id };
  watches.add(watch);
  sendWatches();
  const draft = Draft.for(id);
  const followed = /** @type {Followed} */ ({ draft, changed: new Emitter() });
  return new Promise((resolve, reject) => {
    onAbort(signal, () => {
      watches.delete(watch);
      draft.save();
      sendWatches();
      reject(signal.reason);
    });
    draft.changed.on(() => followed.changed.emit(), signal);
    onMessage('gone', (message) => message.id === id && reject(new Problem(message.error)), signal);
    onMessage('question', (message) => message.id === id && take(message), signal);
    if (model.ahead?.question.id === id) take(model.ahead);

    /** @param {Partial<Followed>} message */
    function take(message) {
      followed.settings = message.settings ?? followed.settings;
      if (message.state) {
        followed.state = message.state;
        draft.late = !message.state.open;
        draft.receive(message.state.draft);
      }
      if (!followed.state || !followed.settings) return;
      resolve(followed);
      followed.changed.emit();
    }
  });
}

/**
 * Fetches the part of a question that never changes, waiting out a lost connection.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<import('./types.js').Question>}
 */
export function fetchQuestion(id, signal) {
  if (model.ahead?.question.id === id) return Promise.resolve(model.ahead.question);
  const fetched = new AbortController();
  return new Promise((resolve, reject) => {
    whenOnline(() => api('GET', `/api/questions/${encodeURIComponent(id)}`, undefined, signal).then(
      (question) => {
        fetched.abort();
        resolve(question);
      },
      (error) => error.key !== 'inbox.offline' && reject(error),
    ), AbortSignal.any([signal, fetched.signal]));
  });
}
