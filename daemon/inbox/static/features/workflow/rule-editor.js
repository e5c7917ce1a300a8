// Edits the two auto-reply files, pauses them, and offers to import Relay's.
import { api, fill, h, Problem, showError, subscribe, t, toast } from '../../lib/index.js';

/**
 * @typedef {{name: string, path: string, text: string, rules: number, problems: import('../../lib/types.js').Failure[]}} RuleFile
 * @typedef {{paused: boolean, spinning: number, files: RuleFile[], relay: string[]}} Overview
 */

/**
 * Unsaved text by file, with the text that the edit began from. It outlives the page being redrawn.
 * @type {Map<string, {before: string, text: string}>}
 */
const edits = new Map();

/**
 * @param {HTMLElement} element
 * @param {import('../../lib/index.js').SectionContext} context
 */
export function mountRuleEditor(element, { signal }) {
  const setPaused = (/** @type {boolean} */ paused) => api('PUT', '/api/auto-reply/paused', paused).catch(showError);
  const on = h('input', { type: 'checkbox', class: 'switch', onchange: () => setPaused(!on.checked) });
  const notices = h('div', { class: 'stack rules-notices' });
  const editors = [
    fileEditor(t('autoreply.oneshot'), t('autoreply.oneshot_help')),
    fileEditor(t('autoreply.loop'), t('autoreply.loop_help')),
  ];
  element.append(h('div', { class: 'stack' },
    h('label', { class: 'rules-switch' }, h('span', {}, t('autoreply.on'), h('small', { class: 'muted' }, t('autoreply.help'))), on),
    notices, editors.map((editor) => editor.element)));

  subscribe('auto-reply', '', (/** @type {Overview} */ overview) => {
    on.checked = !overview.paused;
    fill(notices,
      overview.paused && h('div', { class: 'notice warn' }, t('autoreply.paused')),
      overview.spinning > 0 && h('div', { class: 'notice warn' }, t('autoreply.some_spinning', { n: overview.spinning })),
      overview.relay.length > 0 && importOffer(overview.relay));
    overview.files.forEach((file, n) => editors[n].show(file));
  }, signal);
}

/** @param {string[]} folders */
function importOffer(folders) {
  async function bringOver() {
    /** @type {{added: number, skipped: RuleFile['problems']}} */
    const { added, skipped } = await api('POST', '/api/auto-reply/import');
    toast([t('import.added', { n: added }), ...skipped.map((problem) => new Problem(problem).message)].join(' '));
  }
  return h('div', { class: 'notice rules-offer' }, h('span', {}, t('import.offer', { path: folders.join(', ') })),
    h('button', { class: 'button small', onclick: () => bringOver().catch(showError) }, t('import.action')));
}

/**
 * @param {string} title
 * @param {string} help
 */
function fileEditor(title, help) {
  /** @type {RuleFile} */
  let file = { name: '', path: '', text: '', rules: 0, problems: [] };
  const box = h('textarea', { class: 'input mono rules-text', rows: 10, spellcheck: 'false', 'aria-label': title });
  const count = h('span', { class: 'badge' });
  const problems = h('div', { class: 'error', role: 'alert' });
  const saveButton = h('button', { class: 'button primary small', onclick: save }, t('autoreply.save'));
  const revertButton = h('button', { class: 'button quiet small', onclick: revert }, t('autoreply.revert'));
  const element = h('div', { class: 'rules-file' },
    h('div', { class: 'row' }, h('strong', {}, title), count, h('span', { class: 'muted' }, help)),
    box, h('div', { class: 'rules-foot' }, problems, revertButton, saveButton));

  function draw() {
    if (edits.get(file.name)?.text === file.text) edits.delete(file.name);
    const edit = edits.get(file.name);
    const text = edit?.text ?? file.text;
    if (box.value !== text) box.value = text;
    saveButton.disabled = revertButton.disabled = !edit;
    count.textContent = t('autoreply.count', { n: file.rules });
    count.title = file.path;
    problems.replaceChildren(...file.problems.map((problem) => h('div', {}, new Problem(problem).message.replace(file.path, file.name))));
  }

  async function save() {
    const edit = edits.get(file.name);
    if (!edit) return;
    const { text } = edit;
    try {
      await api('PUT', `/api/auto-reply/files/${file.name}`, edit);
      edit.before = text;
    } catch (error) {
      // Now that they have been told, a second Save goes through.
      if (/** @type {{key?: string}} */ (error).key === 'autoreply.changed_meanwhile') edit.before = file.text;
      showError(error);
    }
  }

  function revert() {
    edits.delete(file.name);
    draw();
  }

  box.addEventListener('input', () => {
    edits.set(file.name, { before: edits.get(file.name)?.before ?? file.text, text: box.value });
    draw();
  });
  return {
    element,
    /** @param {RuleFile} next */
    show(next) {
      file = next;
      draw();
    },
  };
}
