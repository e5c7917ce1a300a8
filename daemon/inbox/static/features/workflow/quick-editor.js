// Adds, edits, hides, reorders and resets quick replies. Each change is saved at once.
import { api, confirmAction, h, iconButton, openDialog, showError, t } from '../../lib/index.js';

const GRIP_ICON = 'M5 8h14M5 12h14M5 16h14';

/**
 * @typedef {{id: string, label: string, text: string, visible: boolean}} Row
 * @typedef {{rows: Row[], own: boolean}} List
 */

/**
 * @param {HTMLElement} element
 * @param {import('../../lib/index.js').SectionContext} context
 */
export function mountQuickReplyEditor(element, { project, onChange }) {
  const url = `/api/quick-replies?project=${encodeURIComponent(project)}`;
  const list = h('ol', { class: 'quick-list' });
  const announcer = h('span', { class: 'visually-hidden', role: 'status' });
  const resetButton = h('button', { class: 'button quiet', onclick: reset }, project ? t('quick.use_global') : t('quick.reset'));
  element.append(h('div', { class: 'stack' },
    h('p', { class: 'muted' }, t('quick.help')), list,
    h('div', { class: 'row' }, h('button', { class: 'button', onclick: () => edit() }, t('quick.add')), resetButton, announcer)));

  /** @type {Row[]} */
  let rows = [];
  /** @type {Promise<unknown>} */
  let previous = Promise.resolve();
  let unanswered = 0;

  /**
   * Requests go one at a time, and only the last answer is drawn, so quick key presses keep their order.
   * @param {string} method
   * @param {Row[]} [body]
   */
  async function request(method, body) {
    unanswered++;
    const answer = previous.then(() => api(method, url, body)).finally(() => unanswered--);
    previous = answer.catch(() => {});
    /** @type {List} */
    const saved = await answer;
    if (unanswered > 0) return;
    resetButton.disabled = !saved.own;
    draw(saved.rows);
  }

  const load = () => request('GET').catch(showError);

  /** @param {Row[]} next */
  function save(next) {
    draw(next);
    request('PUT', next).catch((error) => {
      showError(error);
      load();
    });
  }

  /** @param {Row[]} next */
  function draw(next) {
    if (JSON.stringify(next) === JSON.stringify(rows)) return;
    rows = next;
    const focused = list.contains(document.activeElement) && document.activeElement?.getAttribute('data-control');
    list.replaceChildren(...rows.map(drawRow));
    if (focused) /** @type {HTMLElement | null} */ (list.querySelector(`[data-control="${CSS.escape(focused)}"]`))?.focus({ preventScroll: true });
  }

  /**
   * @param {Row} row
   * @param {number} index
   */
  function drawRow(row, index) {
    const grip = iconButton(GRIP_ICON, t('quick.move', { label: row.label }), () => {});
    const visible = h('input', {
      type: 'checkbox', class: 'switch', checked: row.visible, 'aria-label': t('quick.show', { label: row.label }),
      onchange: () => save(rows.with(index, { ...row, visible: !row.visible })),
    });
    const editButton = iconButton('edit', t('quick.edit', { label: row.label }), () => edit(row));
    const deleteButton = iconButton('trash', t('quick.delete', { label: row.label }), () => remove(row));
    deleteButton.disabled = rows.length === 1;
    [grip, visible, editButton, deleteButton].forEach((control, n) => control.setAttribute('data-control', `${n}:${row.id}`));
    const item = h('li', { class: `quick-item ${row.visible ? '' : 'quick-hidden'}` }, grip,
      h('span', { class: 'quick-label' }, row.label), h('span', { class: 'quick-text muted', title: row.text }, row.text),
      editButton, deleteButton, visible);
    grip.classList.add('quick-grip');
    grip.addEventListener('pointerdown', (event) => drag(event, item, (to) => move(index, to)));
    grip.addEventListener('keydown', (event) => {
      const to = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: rows.length - 1 }[event.key];
      if (to === undefined || event.altKey) return;
      event.preventDefault();
      move(index, to);
    });
    return item;
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  function move(from, to) {
    if (to === from || to < 0 || to >= rows.length) return;
    announcer.textContent = t('quick.moved', { label: rows[from].label, place: to + 1, count: rows.length });
    save(rows.toSpliced(from, 1).toSpliced(to, 0, rows[from]));
    list.children[to].scrollIntoView({ block: 'nearest' });
  }

  /** @param {Row} [row] */
  function edit(row) {
    editDialog(row, ({ label, text }) => request('PUT', row
      ? rows.map((each) => (each.id === row.id ? { ...each, label, text } : each))
      : [...rows, { id: `custom_${Date.now().toString(36)}`, label, text, visible: true }]));
  }

  /** @param {Row} row */
  async function remove(row) {
    if (await confirmAction({ title: t('quick.delete', { label: row.label }), body: row.text, action: t('quick.delete_action'), danger: true })) {
      save(rows.filter((each) => each.id !== row.id));
    }
  }

  async function reset() {
    const title = resetButton.textContent ?? '';
    if (await confirmAction({ title, body: t('quick.reset_warning'), action: title, danger: true })) request('DELETE').catch(showError);
  }

  onChange(load);
  load();
}

/**
 * Lets a row follow the pointer, with the others making way.
 * @param {PointerEvent} start
 * @param {HTMLElement} item
 * @param {(to: number) => void} drop
 */
function drag(start, item, drop) {
  if (start.button !== 0) return;
  const items = /** @type {HTMLElement[]} */ ([...(item.parentElement?.children ?? [])]);
  const from = items.indexOf(item);
  const step = item.offsetHeight;
  const dragging = new AbortController();
  let to = from;
  item.classList.add('quick-dragged');

  const listen = (/** @type {'pointermove' | 'pointerup' | 'pointercancel'} */ type, /** @type {(event: PointerEvent) => void} */ run) =>
    window.addEventListener(type, run, { signal: dragging.signal });
  const finish = () => {
    dragging.abort();
    item.classList.remove('quick-dragged');
    for (const each of items) each.style.translate = '';
  };
  listen('pointermove', (event) => {
    const offset = Math.min(Math.max(event.clientY - start.clientY, -from * step), (items.length - 1 - from) * step);
    to = from + Math.round(offset / step);
    items.forEach((each, n) => {
      const passed = n >= Math.min(from, to) && n <= Math.max(from, to);
      each.style.translate = `0 ${each === item ? offset : Number(passed) * Math.sign(from - to) * step}px`;
    });
  });
  listen('pointercancel', finish);
  listen('pointerup', () => {
    finish();
    drop(to);
  });
}

/**
 * Stays open, with the cause, when saving fails.
 * @param {Row | undefined} row
 * @param {(reply: {label: string, text: string}) => Promise<void>} save
 */
function editDialog(row, save) {
  const label = h('input', { class: 'input', type: 'text', required: true, maxlength: 60, name: 'label' });
  const text = h('textarea', { class: 'input', rows: 5, name: 'text', placeholder: t('quick.text_placeholder') });
  const problem = h('p', { class: 'error', role: 'alert' });
  label.value = row?.label ?? '';
  text.value = row?.text ?? '';
  const form = h('form', { class: 'stack quick-form' },
    h('label', {}, t('quick.label'), label), h('label', {}, t('quick.text'), text), problem,
    h('div', { class: 'row' }, h('span', { class: 'spacer' }),
      h('button', { class: 'button', onclick: () => dialog.close() }, t('quick.cancel')),
      h('button', { type: 'submit', class: 'button primary' }, t('quick.save'))));
  const dialog = openDialog({ title: row ? t('quick.edit', { label: row.label }) : t('quick.add') }, form);
  label.focus();
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    save({ label: label.value.trim(), text: text.value.trim() })
      .then(() => dialog.close(), (error) => { problem.textContent = error.message; });
  });
}
