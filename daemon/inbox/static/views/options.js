import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { bindKey, keyHint } from '../lib/keys.js';

/** Groups of labels this short sit side by side. */
const shortLabel = 32;
/** More than this, or several groups, get a column of their own where there is room. */
const fewOptions = 6;

/**
 * The question's choices, as check boxes.
 * @param {import('../lib/session.js').Session} session
 */
export function options(session) {
  /** @type {HTMLInputElement[]} */
  const boxes = [];
  const save = () => session.edit({ selected: boxes.flatMap((box, index) => (box.checked ? [index] : [])) });

  /** @param {import('../lib/types.js').Option} option */
  function choice({ key, label, description }) {
    const box = h('input', { type: 'checkbox', onchange: save });
    const number = boxes.push(box);
    const keys = number <= 9 ? `Alt+${number}` : undefined;
    return h('label', { class: 'option', title: keys && keyHint(label, keys) }, box,
      key && h('span', { class: 'option-key' }, key),
      h('span', { class: 'option-text', dir: 'auto' }, label, description && h('small', null, ' ', description)),
      keys && h('kbd', { 'aria-hidden': true }, number));
  }

  const groups = session.question.groups.map((group) => {
    const long = group.options.some(({ label, description }) => description || label.length > shortLabel);
    return h('fieldset', null,
      h('legend', { class: group.title ? null : 'visually-hidden' }, group.title || t('export.options')),
      h('div', { class: long ? 'option-grid' : 'option-row' }, group.options.map(choice)));
  });
  if (boxes.length === 0) return null;

  session.onChange(() => boxes.forEach((box, index) => (box.checked = session.draft.selected.includes(index))));
  bindKey({
    keys: 'Alt+1-9',
    label: 'keys.option',
    signal: session.signal,
    run(_, number) {
      boxes[number - 1]?.click();
      boxes[number - 1]?.parentElement?.scrollIntoView({ block: 'nearest' });
    },
  });
  return h('div', { class: groups.length > 1 || boxes.length > fewOptions ? 'options many' : 'options' }, groups);
}
