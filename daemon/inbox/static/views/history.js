import { api, download } from '../lib/api.js';
import { confirmAction } from '../lib/dialog.js';
import { fill, h, Latest, onAbort } from '../lib/dom.js';
import { languageChanged, t } from '../lib/i18n.js';
import { icon } from '../lib/icons.js';
import { bindKey, isComposing, keyHint } from '../lib/keys.js';
import { subscribe } from '../lib/live.js';
import { List } from './list.js';
import { Reader } from './reader.js';

/** @typedef {{rows: import('../lib/types.js').Row[], next: string}} Page */

const typingPause = 60;

/**
 * @param {import('./shell.js').Frame} frame
 * @param {string} target
 */
export function showHistory(frame, target) {
  const { signal } = frame;
  const loading = new Latest(signal);
  const list = new List({ label: 'inbox.history', signal, onChoose: choose, onEnd: () => next && !busy && load('older') });
  const reader = new Reader(frame, {
    list,
    placeholder: () => ['history', t('inbox.history'), t('past.choose')],
    onChoose: (id) => choose(id, true),
    onGone: () => choose('', false),
  });
  const search = h('input', { class: 'input', type: 'search', spellcheck: false, oninput: searchSoon, onkeydown: onSearchKey });
  const actions = h('div', { class: 'side-actions' });
  let next = '';
  let timer = 0;
  let busy = 0;
  /** The search that the rows on screen came from. */
  let searched = '';

  /**
   * @param {string} id
   * @param {boolean} enter
   */
  function choose(id, enter) {
    list.choose(id);
    frame.remember(id);
    reader.show(id, { enter });
  }

  /** @param {'first' | 'older' | 'newer'} which `newer` keeps the pages that were scrolled through. */
  async function load(which) {
    const text = search.value;
    if (text !== searched) which = 'first';
    const query = new URLSearchParams({ search: text, after: which === 'older' ? next : '' });
    busy++;
    /** @type {Page} */
    const page = await api('GET', `/api/history?${query}`, undefined, loading.next()).finally(() => busy--);
    const overlap = which === 'newer' && page.next ? list.rows.findIndex((row) => row.id === page.rows.at(-1)?.id) : -1;
    if (overlap < 0) next = page.next;
    searched = text;
    list.show(which === 'older' ? [...list.rows, ...page.rows] : [...page.rows, ...(overlap < 0 ? [] : list.rows.slice(overlap + 1))]);
    if (which === 'first') list.scroller.scrollTo(0, 0);
    list.note.textContent = list.rows.length > 0 ? '' : t(text.trim() ? 'past.no_match' : 'past.empty');
    if (which === 'first' && reader.id && !list.rows.some((row) => row.id === reader.id)) choose(list.rows[0]?.id ?? '', false);
    else if (!reader.id && list.rows.length > 0) choose(list.rows[0].id, false);
  }

  function searchSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => load('first'), typingPause);
  }

  /** @param {KeyboardEvent} event */
  function onSearchKey(event) {
    if (isComposing(event) || (event.key !== 'ArrowDown' && event.key !== 'Enter')) return;
    event.preventDefault();
    list.element.focus();
  }

  /** @param {string} format Also the file's extension. */
  const exportAs = (format) => download(`/api/history/export?${new URLSearchParams({ format, search: search.value })}`, `traybridge-history.${format}`);

  async function clear() {
    if (!await confirmAction({ title: t('past.clear'), body: t('past.clear.body'), action: t('past.clear'), danger: true })) return;
    await api('DELETE', '/api/history');
    await load('first');
  }

  function drawLabels() {
    search.placeholder = search.ariaLabel = t('past.search');
    const action = (/** @type {string} */ picture, /** @type {string} */ text, /** @type {string} */ label, /** @type {string} */ keys, /** @type {() => unknown} */ onclick) =>
      h('button', { class: 'button quiet small', 'aria-label': t(label), title: keyHint(t(label), keys), onclick }, icon(picture), text);
    fill(actions, action('download', 'Markdown', 'past.export_markdown', 'Alt+E', () => exportAs('md')),
      action('download', 'JSON', 'past.export_json', 'Alt+Shift+E', () => exportAs('json')),
      h('span', { class: 'spacer' }), action('trash', '', 'past.clear', 'Alt+Shift+X', clear));
  }

  drawLabels();
  languageChanged.on(drawLabels, signal);
  fill(frame.side, h('search', { class: 'side-search' }, icon('search'), search), actions, list.scroller);
  frame.reveal(target ? 'main' : 'side');
  choose(target, Boolean(target));
  if (!target) search.focus();

  onAbort(signal, () => clearTimeout(timer));
  subscribe('history', '', () => load('newer'), signal);
  const focusSearch = () => {
    frame.reveal('side');
    search.select();
  };
  bindKey({ keys: ['/', 'Mod+F'], label: 'past.search', signal, run: focusSearch });
  bindKey({ keys: 'Alt+E', label: 'past.export_markdown', signal, run: () => exportAs('md') });
  bindKey({ keys: 'Alt+Shift+E', label: 'past.export_json', signal, run: () => exportAs('json') });
  bindKey({ keys: 'Alt+Shift+X', label: 'past.clear', signal, run: clear });
}
