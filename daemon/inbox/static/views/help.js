import { openDialog } from '../lib/dialog.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { bindings, keyCaps } from '../lib/keys.js';

/** @param {string} keys */
const caps = (keys) => h('span', { class: 'caps' }, keyCaps(keys).map((cap) => h('kbd', null, cap)));

/** Lists the keys that work now: those of the question on screen first. */
export function showHelp() {
  const all = [...bindings];
  const ordered = [...all.filter(({ signal }) => signal), ...all.filter(({ signal }) => !signal)];
  const sendFirst = ordered.toSorted((a, b) => Number(b.keys === 'Mod+Enter') - Number(a.keys === 'Mod+Enter'));
  const rows = sendFirst.map(({ keys, label }) => h('div', null, h('dt', null, t(label)), h('dd', null, [keys].flat().map(caps))));
  openDialog({ title: t('keys.title'), class: 'help' }, h('dl', null, rows), h('p', { class: 'muted' }, t('keys.note')));
}
