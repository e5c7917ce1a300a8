// The settings page: every key that the daemon has, in groups, with the features' own sections.

import { sections as imageSections } from '../features/settings-images.js';
import { sections as phoneSections } from '../features/settings-phone.js';
import { sections as workflowSections } from '../features/settings-workflow.js';
import { api } from '../lib/api.js';
import { openDialog } from '../lib/dialog.js';
import { fill, h, Latest } from '../lib/dom.js';
import { hasMessage, languageChanged, t, useLanguage } from '../lib/i18n.js';
import { iconButton } from '../lib/icons.js';
import { bindKey, keyHint } from '../lib/keys.js';
import { connection } from '../lib/live.js';
import { model } from '../lib/model.js';
import { settingRow } from './setting.js';

/**
 * @typedef {import('../lib/types.js').Field} Field
 * @typedef {{fields: Field[], projects: string[], file: string}} Page
 */

/** Each group with the keys that it takes; a key that none takes is advanced. */
const groups = {
  general: /^(popup|notifications|sound|language|theme|icon)$/,
  replies: /^(suffix_mode|expire_after|max_waits)$/,
  commands: /^(run_command|execute_automatically|command_section_visible)$/,
  images: /^images\./,
  history: /^history\./,
  phone: /^(remote|push)\./,
  advanced: /./,
};

/** These have an editor of their own among the sections. */
const editedElsewhere = /^(quick_replies|visible_buttons|button_size|custom_button_)/;

const sections = [...workflowSections, ...imageSections, ...phoneSections];

/** @param {Field} field */
const groupOf = ({ key }) => !editedElsewhere.test(key) && Object.entries(groups).find(([, keys]) => keys.test(key))?.[0];

/**
 * @param {import('./shell.js').Frame} frame
 * @param {string} project
 */
export function showSettings(frame, project) {
  const drawing = new Latest(frame.signal);
  const loading = new Latest(frame.signal);
  /** @type {Map<string, (field: Field) => void>} */
  let rows = new Map();
  /** @type {Page | null} */
  let page = null;
  let drawnFor = '';

  async function load() {
    const loaded = await api('GET', `/api/settings?${new URLSearchParams({ project })}`, undefined, loading.next());
    const key = JSON.stringify([project, [...new Set([...loaded.projects, project])].sort()]);
    page = loaded;
    if (key !== drawnFor) draw();
    else for (const field of loaded.fields) rows.get(field.key)?.(field);
    drawnFor = key;
  }

  /** @param {string} folder */
  function chooseProject(folder) {
    frame.remember(project = folder);
    // The controls on screen still write to the last scope.
    Object.assign(frame.main.querySelector('.settings-scroll') ?? {}, { inert: true, scrollTop: 0 });
    drawnFor = '';
    return load();
  }

  /** @param {Page} page */
  function head({ projects }) {
    const scope = h('select', { id: 'settings-scope', class: 'input', value: project, title: keyHint(t('settings.scope'), 'Alt+P'), onchange: () => chooseProject(scope.value) },
      [...new Set(['', ...projects, project])].map((folder) => h('option', { value: folder }, folder || t('settings.all_projects'))));
    return h('header', { class: 'reader-head settings-head' }, h('h1', null, t('inbox.settings')), h('span', { class: 'spacer' }),
      h('label', { for: scope.id, class: 'muted' }, t('settings.scope')), scope,
      iconButton('plus', t('settings.add_project'), () => askForFolder(chooseProject), 'Alt+Shift+P'));
  }

  /**
   * @param {string} name
   * @param {Field[]} fields
   * @param {AbortSignal} signal
   */
  function group(name, fields, signal) {
    const own = sections.filter((section) => section.group === name && [project ? 'project' : 'global', 'both', undefined].includes(section.scope));
    const controls = fields.filter((field) => groupOf(field) === name).map((field) => {
      const { element, update } = settingRow(field, project);
      rows.set(field.key, update);
      return element;
    });
    if (own.length + controls.length === 0) return [];
    const title = t(hasMessage(`settings.group.${name}`) ? `settings.group.${name}` : own[0].title);
    const mounts = own.map((section) => {
      const body = h('div');
      // Once the element is in the page; and one section's failure leaves the others be.
      queueMicrotask(() => section.mount(body, { project, signal, onChange: (listener) => model.settingsChanged.on(listener, signal) }));
      return h('div', { class: 'card settings-section' }, t(section.title) !== title && h('h3', null, t(section.title)), body);
    });
    return [h('section', { class: 'settings-group', id: `settings-${name}`, 'aria-label': title, tabindex: -1 },
      h('h2', null, title), controls.length > 0 && h('div', { class: 'card settings-rows' }, controls), mounts)];
  }

  function draw() {
    if (!page) return;
    const { fields, file } = page;
    const signal = drawing.next();
    const [focused, top] = [document.activeElement?.id, frame.main.querySelector('.settings-scroll')?.scrollTop ?? 0];
    rows = new Map();
    const usual = Object.keys(groups);
    const names = new Set([...usual.slice(0, -1), ...sections.map((section) => section.group).filter((name) => name !== 'advanced'), 'advanced']);
    const shown = [...names].flatMap((name) => group(name, fields, signal));
    const scroller = h('div', { class: 'reader-scroll settings-scroll', tabindex: -1 }, h('div', { class: 'column' },
      project && h('p', { class: 'notice' }, t('settings.project_note')), shown, h('p', { class: 'muted settings-file' }, t('settings.file', { path: file }))));
    fill(frame.main, h('div', { class: 'settings' }, head(page), scroller));
    fill(frame.side, contents(shown, scroller, signal));
    scroller.scrollTop = top;
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    else if (document.activeElement === document.body) scroller.focus();
  }

  frame.remember(project);
  useLanguage(model.settings.lang);
  languageChanged.on(draw, frame.signal);
  model.settingsChanged.on(load, frame.signal);
  bindKey({ keys: 'Alt+P', label: 'settings.scope', signal: frame.signal, run: () => document.getElementById('settings-scope')?.focus() });
  bindKey({ keys: 'Alt+Shift+P', label: 'settings.add_project', signal: frame.signal, run: () => askForFolder(chooseProject) });
  if (connection.status !== 'connecting') load(); // else the settings are about to arrive
}

/**
 * The groups as a list that follows the scroll.
 * @param {HTMLElement[]} shown
 * @param {HTMLElement} scroller
 * @param {AbortSignal} signal
 */
function contents(shown, scroller, signal) {
  let current = 0;
  const mark = (/** @type {number} */ index) => links.forEach((link, at) => (link.ariaCurrent = String(at === (current = index))));
  const jump = (/** @type {number} */ index) => {
    shown[index]?.scrollIntoView();
    shown[index]?.focus({ preventScroll: true });
    if (shown[index]) requestAnimationFrame(() => mark(index));
  };
  const links = shown.map((group, index) => h('button', { class: 'contents-item', onclick: () => jump(index) }, group.ariaLabel));
  const reached = (/** @type {HTMLElement} */ group) => group.getBoundingClientRect().top < scroller.getBoundingClientRect().top + 120;
  // The last groups are too short to reach the top.
  const atEnd = () => scroller.scrollTop > 0 && scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 1;
  scroller.addEventListener('scroll', () => mark(atEnd() ? shown.length - 1 : Math.max(0, shown.findLastIndex(reached))), { passive: true });
  mark(0);
  bindKey({ keys: ['Alt+ArrowDown', 'Alt+J'], label: 'keys.next_group', signal, run: () => jump(current + 1) });
  bindKey({ keys: ['Alt+ArrowUp', 'Alt+K'], label: 'keys.previous_group', signal, run: () => jump(current - 1) });
  return h('div', { class: 'side-scroll contents' }, links);
}

/** @param {(folder: string) => Promise<unknown>} choose */
function askForFolder(choose) {
  const folder = h('input', { class: 'input mono', autofocus: true, required: true, spellcheck: false, 'aria-label': t('settings.folder') });
  const problem = h('p', { class: 'error', role: 'alert' });
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    try {
      const { path } = await api('GET', `/api/folder?${new URLSearchParams({ path: folder.value })}`);
      dialog.close();
      await choose(path);
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
    }
  };
  const dialog = openDialog({ title: t('settings.add_project') }, h('form', { class: 'stack', onsubmit },
    h('p', { class: 'muted' }, t('settings.folder')), folder, problem,
    h('div', { class: 'row dialog-actions' }, h('button', { class: 'button primary', type: 'submit' }, t('settings.choose')))));
}
