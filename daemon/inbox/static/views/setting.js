// One setting: its control, where its value comes from, and what is wrong with it.

import { setSetting } from '../lib/api.js';
import { h, setText } from '../lib/dom.js';
import { hasMessage, languageNames, Problem, t } from '../lib/i18n.js';
import { iconButton } from '../lib/icons.js';

/** @typedef {import('../lib/types.js').Field} Field */

/**
 * @param {string} key
 * @param {string} otherwise A key or choice without a message is still shown, under its own name.
 */
const messageOr = (key, otherwise) => (hasMessage(key) ? t(key) : otherwise);

/** @param {Field} field */
const textOf = ({ value }) => (Array.isArray(value) ? value.join(', ') : String(value));

/** @param {Field} field */
function controlFor({ key, kind, choices = [], secret, default: usual }) {
  if (kind === 'bool') return h('input', { class: 'switch', type: 'checkbox', role: 'switch' });
  if (kind === 'choice') {
    /** @type {Record<string, string>} */
    const names = languageNames;
    return h('select', { class: 'input' }, choices.map((value) => h('option', { value }, names[value] ?? messageOr(`choice.${key}.${value}`, value))));
  }
  // Numbers are text too, so that a mistake gets the daemon's explanation.
  return h('input', {
    class: kind === 'number' || kind === 'duration' ? 'input short' : 'input',
    type: secret ? 'password' : 'text',
    inputmode: kind === 'number' ? 'numeric' : null,
    placeholder: usual,
    autocomplete: 'off',
    spellcheck: false,
  });
}

/**
 * @param {Field} field
 * @param {string} project
 */
export function settingRow(field, project) {
  const { key } = field;
  const control = controlFor(field);
  const label = messageOr(`setting.${key}`, key);
  const error = h('p', { class: 'error', id: `error-${key}`, role: 'alert' });
  const origin = h('span', { class: 'badge' });
  const reset = iconButton('undo', t(project ? 'settings.inherit' : 'settings.reset', { name: label }), () => save(undefined).then(() => control.focus({ preventScroll: true })));
  const isSwitch = field.kind === 'bool';
  /** What is typed stays until it has been saved, whatever else changes meanwhile. */
  let editing = false;

  /** @param {Error | null} problem */
  function showProblem(problem) {
    setText(error, problem ? `${problem.message} ${problem instanceof Problem ? problem.hint : ''}` : '');
    control.ariaInvalid = String(Boolean(problem));
  }

  /** @param {string | undefined} value */
  async function save(value) {
    try {
      await setSetting(key, value, project);
      editing = false;
      showProblem(null);
      if (latest !== field || value === undefined || value === textOf(field)) update(latest);
    } catch (problem) {
      editing = control.matches('[type=text], [type=password]');
      update(latest);
      showProblem(/** @type {Error} */ (problem));
    }
  }

  let latest = field;
  /** @param {Field} next */
  function update(next) {
    latest = next;
    if (editing) return;
    field = next;
    const { variable, line, project: own } = next.origin;
    Object.assign(control, isSwitch ? { checked: next.value } : { value: textOf(next) }, { disabled: Boolean(variable) });
    setText(origin, variable ? t('settings.from_variable', { variable }) : own ? t('settings.own') : '');
    reset.classList.toggle('unused', Boolean(variable) || !(project ? own : line && textOf(next) !== next.default));
    showProblem(next.problem ? new Problem(next.problem) : null);
  }

  control.id = `setting-${key}`;
  control.setAttribute('aria-describedby', `hint-${key} ${error.id}`);
  control.addEventListener('input', () => (editing = true));
  control.addEventListener('change', () => {
    const text = isSwitch && 'checked' in control ? String(control.checked) : control.value;
    save(text.trim() === '' && !project ? undefined : text);
  });
  const reveal = field.secret && iconButton('eye', t('settings.reveal'), () => {
    control.setAttribute('type', control.type === 'password' ? 'text' : 'password');
  });
  update(field);

  const element = h('div', { class: `setting ${field.kind}` },
    h('div', { class: 'setting-text' },
      h('div', { class: 'row' }, h('label', { for: control.id, title: key }, label), origin),
      h('p', { class: 'muted', id: `hint-${key}` }, messageOr(`setting.${key}.hint`, ''))),
    h('div', { class: 'setting-control' }, reset, reveal, control), error);
  return { element, update };
}
