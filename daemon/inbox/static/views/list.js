// The list beside the reader, for open questions and for the history.

import { fill, h, onAbort } from '../lib/dom.js';
import { age, originName } from '../lib/format.js';
import { languageChanged, t } from '../lib/i18n.js';
import { bindKey } from '../lib/keys.js';

/** @typedef {import('../lib/types.js').Row} Row */

/** Rows are drawn this many at a time, as the scroll or the choice nears them. */
const batch = 50;

/** @type {Record<string, string>} */
const statusTones = { answered: 'ok', finished: 'ok', auto_replied: 'warn' };

/** @param {Row} row */
function rowContent(row) {
  const tone = row.status ? statusTones[row.status] : row.agentWaiting && 'live';
  const condition = row.status ? row.reply || t(`status.${row.status}`) : t(row.agentWaiting ? 'inbox.waiting' : 'inbox.not_waiting');
  return [
    h('div', { class: 'item-head' },
      h('span', { class: 'item-project' }, originName(row)), h('span', { class: 'item-client' }, row.projectName && row.client), age(row.at)),
    h('div', { class: 'item-excerpt', dir: 'auto' }, row.excerpt),
    h('div', { class: 'item-foot' },
      h('span', { class: `dot ${tone || ''}` }), h('span', { class: 'item-condition' }, condition),
      row.status === 'auto_replied' && h('span', { class: 'badge warn' }, t('status.auto_replied')),
      row.autoReply && h('span', { class: 'badge warn' }, t('inbox.auto_reply')),
      row.hasDraft && h('span', { class: 'badge' }, t(row.status ? 'inbox.unsent' : 'inbox.draft'))),
  ];
}

export class List {
  /** @type {Row[]} */
  rows = [];
  /** @type {Map<string, {row: Row, element: HTMLElement}>} */
  #items = new Map();
  #chosen = '';
  #onChoose;
  #limit = batch;
  #end = h('div', { class: 'list-end' });
  #nearEnd;

  /**
   * @param {{label: string, signal: AbortSignal, onChoose: (id: string, enter: boolean) => void, onEnd?: () => void}} options
   *   `enter`: the focus should move on to the question. `onEnd`: the last row is in sight.
   */
  constructor({ label, signal, onChoose, onEnd }) {
    this.#onChoose = onChoose;
    this.element = h('div', { class: 'list', role: 'listbox', tabindex: 0, 'aria-label': t(label), onkeydown: this.#onKey });
    this.note = h('p', { class: 'list-note', role: 'status' });
    this.scroller = h('div', { class: 'side-scroll' }, this.note, this.element, this.#end);
    this.#nearEnd = new IntersectionObserver((sightings) => {
      if (!sightings.at(-1)?.isIntersecting) return;
      if (this.#limit < this.rows.length) this.#drawUpTo(this.#limit + batch);
      else onEnd?.();
    }, { root: this.scroller, rootMargin: '400px' });
    onAbort(signal, () => this.#nearEnd.disconnect());
    languageChanged.on(() => {
      this.element.ariaLabel = t(label);
      for (const { row, element } of this.#items.values()) fill(element, rowContent(row));
    }, signal);
    bindKey({ keys: ['Alt+ArrowDown', 'Alt+J'], label: 'keys.next', repeats: true, signal, run: () => this.step(1) });
    bindKey({ keys: ['Alt+ArrowUp', 'Alt+K'], label: 'keys.previous', repeats: true, signal, run: () => this.step(-1) });
  }

  /**
   * Touches only the elements whose row is another object than before.
   * @param {Row[]} rows
   */
  show(rows) {
    this.rows = rows;
    this.#drawUpTo(this.#limit);
  }

  /** @param {number} limit */
  #drawUpTo(limit) {
    this.#limit = limit;
    const rows = this.rows.slice(0, limit);
    const ids = new Set(rows.map((row) => row.id));
    for (const [id, { element }] of this.#items) {
      if (!ids.has(id) && this.#items.delete(id)) element.remove();
    }
    let place = this.element.firstElementChild;
    for (const row of rows) {
      const element = this.#elementFor(row);
      if (element === place) place = place.nextElementSibling;
      else this.element.insertBefore(element, place);
    }
    // Observing afresh reports an end that never left the screen.
    this.#nearEnd.unobserve(this.#end);
    this.#nearEnd.observe(this.#end);
  }

  /** @param {Row} row */
  #elementFor(row) {
    const known = this.#items.get(row.id);
    if (known?.row === row) return known.element;
    const element = known?.element ?? h('div', {
      class: 'item', role: 'option', id: `item-${row.id}`, 'aria-selected': row.id === this.#chosen, onclick: () => this.#onChoose(row.id, true),
    });
    fill(element, rowContent(row));
    this.#items.set(row.id, { row, element });
    return element;
  }

  /** @param {string} id Marks a question that has not been looked at yet. */
  markNew(id) {
    this.#items.get(id)?.element.classList.add('new');
  }

  /** @param {string} id */
  choose(id) {
    this.#items.get(this.#chosen)?.element.setAttribute('aria-selected', 'false');
    this.#chosen = id;
    const index = this.rows.findIndex((row) => row.id === id);
    if (index >= this.#limit) this.#drawUpTo(index + batch);
    const element = this.#items.get(id)?.element;
    this.element.setAttribute('aria-activedescendant', element?.id ?? '');
    element?.setAttribute('aria-selected', 'true');
    element?.classList.remove('new');
    requestAnimationFrame(() => element?.scrollIntoView({ block: 'nearest' }));
  }

  /** @param {number} distance */
  step(distance) {
    const from = this.rows.findIndex((row) => row.id === this.#chosen);
    const to = this.rows[Math.max(0, Math.min(this.rows.length - 1, from + distance))];
    if (to && to.id !== this.#chosen) this.#onChoose(to.id, !document.activeElement?.closest('.side'));
  }

  #onKey = (/** @type {KeyboardEvent} */ event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const distance = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: 8, PageUp: -8, End: Infinity, Home: -Infinity }[event.key];
    if (distance) this.step(distance);
    else if (event.key === 'Enter' && this.#chosen) this.#onChoose(this.#chosen, true);
    else return;
    event.preventDefault();
  };
}
