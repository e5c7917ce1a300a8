// What every window knows: the open questions and the global settings.

import { Emitter } from './dom.js';
import { onMessage } from './live.js';

/**
 * @typedef {import('./types.js').Row} Row
 * @typedef {{question: import('./types.js').Question, state: import('./types.js').State, settings: import('./types.js').Settings}} Ahead
 */

export const model = {
  /** @type {Row[]} Oldest first. */
  rows: [],
  loaded: false,
  /** @type {Ahead | null} A new question in full. It is current only while rowsChanged is told. */
  ahead: null,
  /** @type {Emitter<Row[]>} Tells which rows are new. */
  rowsChanged: new Emitter(),

  /** @type {import('./types.js').Settings} */
  settings: { lang: document.documentElement.lang, ownKeys: [], quickReplies: [] },
  /** @type {import('./types.js').Failure | null} What is wrong with the settings file. */
  problem: null,
  settingsChanged: new Emitter(),
};

onMessage('list', (/** @type {{whole: boolean, changed: Row[], removed: string[], ahead: Ahead | null}} */ { whole, changed, removed, ahead }) => {
  const before = new Map(model.rows.map((row) => [row.id, row]));
  const added = model.loaded ? changed.filter((row) => !before.has(row.id)) : [];
  const after = whole ? new Map() : before;
  for (const id of removed) after.delete(id);
  for (const row of changed) after.set(row.id, row);
  model.rows = [...after.values()].sort((a, b) => a.at - b.at);
  model.loaded = true;
  model.ahead = ahead;
  model.rowsChanged.emit(added);
  model.ahead = null;
});

onMessage('settings', ({ settings, problem }) => {
  Object.assign(model, { settings, problem });
  model.settingsChanged.emit();
});
