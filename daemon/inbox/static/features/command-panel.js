// Runs a command in the question's project, and shows the output that will go with the reply.
import { fill, Latest } from '../lib/dom.js';
import { api, bindKey, h, iconButton, setSetting, showError, subscribe, t } from '../lib/index.js';
import { outputView } from './workflow/output.js';
import { runningLine, statusBadge, stopRun } from './workflow/runs.js';

/** Stands for a line break of a saved command, which a one-line box would drop. */
const BREAK = '↵';
const oneLine = (/** @type {string} */ command) => command.replaceAll('\n', BREAK);

/**
 * @typedef {import('./workflow/runs.js').Run} Run
 * @typedef {{available: boolean, run: Run | null, others: Run[], history: string[]}} Panel
 */

/**
 * What was typed for each question, which outlives switching to another.
 * @type {Map<string, string>}
 */
const typedCommands = new Map();

/**
 * @param {HTMLElement} element
 * @param {import('../lib/index.js').Session} session
 */
export function mount(element, session) {
  const { id, project } = session.question;
  /** @type {Panel} */
  let state = { available: false, run: null, others: [], history: [] };
  let shown = false;
  let savedShown = false;
  const watching = new Latest(session.signal);
  let watched = '';

  const history = h('datalist', { id: `command-history-${id}` });
  const input = h('input', {
    class: 'input mono', type: 'text', list: history.id, spellcheck: 'false', autocomplete: 'off',
    'aria-label': t('runner.command'), placeholder: t('runner.placeholder', { project: session.question.projectName }),
  });
  const runButton = h('button', { type: 'submit', class: 'button' });
  const saveButton = h('button', { class: 'button quiet', title: t('runner.save_help'), onclick: () => save().catch(showError) });
  const automatic = h('input', { type: 'checkbox', onchange: setAutomatic });
  const form = h('form', { class: 'command-form', onsubmit: submit }, input, history, runButton, saveButton,
    h('label', { class: 'command-check', title: t('runner.automatic_help') }, automatic, t('runner.automatic')));
  const output = h('div', { class: 'command-screen' });
  const badge = h('span', { role: 'status' });
  const name = h('span', { class: 'mono command-name' });
  const attach = h('input', { type: 'checkbox', onchange: setAttached });
  const status = h('div', { class: 'command-status' }, badge, name, h('span', { class: 'spacer' }),
    h('label', { class: 'command-check' }, attach, t('runner.attach')));
  const others = h('div', {});
  // The output grows upwards, so Stop stays under the pointer.
  const panel = h('section', { class: 'command-panel', 'aria-label': t('runner.title') }, others, output, status, form);
  const toggleButton = iconButton('terminal', t('runner.title'), toggle, 'Alt+P');
  toggleButton.hidden = true;
  session.tools.append(toggleButton);

  const command = () => input.value.replaceAll(BREAK, '\n').trim();
  const running = () => (state.run && !state.run.ended_at ? state.run : null);

  function toggle() {
    if (!state.available) return;
    shown = !shown;
    draw();
    (shown ? input : session.replyBox).focus();
    setSetting('command_section_visible', String(shown), project).catch(showError);
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    const run = running();
    if (run) stopRun(run);
    else start();
  }

  function start() {
    if (!shown) return toggle();
    if (!command() || running()) return input.focus();
    engage();
    api('POST', '/api/commands', { question: id, command: command() }).catch(showError);
  }

  function save() {
    return setSetting('run_command', command() || undefined, project);
  }

  async function setAutomatic() {
    const on = automatic.checked;
    try {
      if (on) await save(); // or an older command would be the one that runs
      await setSetting('execute_automatically', on ? 'true' : undefined, project);
    } catch (error) {
      showError(error);
      draw();
    }
  }

  /** A reply that overtook this would take along output that was just unticked. */
  function setAttached() {
    const saving = api('POST', `/api/commands/${state.run?.id}/withhold`, !attach.checked);
    session.holdSend(saving);
    saving.catch((error) => {
      showError(error);
      draw();
    });
  }

  /** Someone who is trying a command is working on their reply. */
  function engage() {
    document.dispatchEvent(new Event('traybridge:engaged'));
  }

  function drawForm() {
    const saved = session.settings.run_command;
    const wanted = typedCommands.get(id) ?? oneLine(saved || state.history[0] || '');
    if (input.value !== wanted) input.value = wanted;
    runButton.textContent = running() ? t('runner.stop') : t('runner.run');
    runButton.classList.toggle('danger', Boolean(running()));
    saveButton.disabled = command() === saved;
    saveButton.textContent = saved && saveButton.disabled ? t('runner.saved') : t('runner.save');
    automatic.checked = session.settings.execute_automatically;
    automatic.disabled = !automatic.checked && !command();
  }

  function drawRun() {
    const { run } = state;
    const wanted = shown && run ? run.id : '';
    if (wanted !== watched) {
      watched = wanted;
      const signal = watching.next();
      fill(output, shown && run && outputView(run, signal));
    }
    status.hidden = !run;
    name.textContent = name.title = run?.command ?? '';
    attach.checked = !run?.withheld;
  }

  function draw() {
    const usable = state.available && session.state.open;
    toggleButton.hidden = !usable;
    toggleButton.setAttribute('aria-pressed', String(shown));
    // Even hidden, the panel keeps the line that says that output will be sent.
    if (!usable || !(shown || state.run || state.others.length)) return panel.remove();
    form.hidden = !shown;
    drawForm();
    drawRun();
    if (panel.parentNode !== element) element.append(panel);
  }

  input.addEventListener('input', () => {
    typedCommands.set(id, input.value);
    engage();
    drawForm();
  });
  input.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && running()) event.preventDefault(); // a second Enter must not stop the command
  });
  session.onChange(() => {
    if (session.settings.command_section_visible !== savedShown) shown = savedShown = session.settings.command_section_visible;
    if (!session.state.open) typedCommands.delete(id);
    draw();
  });
  session.signal.addEventListener('abort', () => {
    panel.remove();
    toggleButton.remove();
  });
  subscribe('command-panel', id, (/** @type {Panel} */ next) => {
    if (!next.available) return;
    state = next;
    history.replaceChildren(...state.history.map((past) => h('option', { value: oneLine(past) })));
    fill(badge, state.run && statusBadge(state.run));
    others.replaceChildren(...state.others.map((run) => runningLine(run, t('runner.earlier'))));
    draw();
  }, session.signal);
  bindKey({ keys: 'Alt+P', label: 'runner.key_toggle', run: toggle, signal: session.signal });
  bindKey({ keys: 'Alt+Enter', label: 'runner.key_run', run: start, signal: session.signal });
}
