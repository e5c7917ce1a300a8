// Options, the reply box and the three ways to end a question, with the features' slots.

import * as attachments from '../features/attachments.js';
import * as commandPanel from '../features/command-panel.js';
import * as countdown from '../features/countdown.js';
import * as quickReplies from '../features/quick-replies.js';
import { setSetting } from '../lib/api.js';
import { h, onAbort, setText } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { bindKey, keyCaps, keyHint } from '../lib/keys.js';
import { connection } from '../lib/live.js';
import { toast } from '../lib/toast.js';
import { options } from './options.js';

/** @typedef {import('../lib/session.js').Session} Session */

const suffixModes = ['smart', 'force', 'none'];

/**
 * @param {HTMLElement} dock
 * @param {Session} session
 * @param {import('../lib/follow.js').Followed} followed
 * @param {AbortSignal} signal Outlasts the session: words being typed keep their box when the question ends.
 */
export function composer(dock, session, followed, signal) {
  const { replyBox, question, draft } = session;
  const [commands, clock, quick, files] = ['command-panel', 'countdown', 'quick-replies', 'attachments'].map((name) => h('div', { class: `slot slot-${name}` }));
  const stopped = h('div', { class: 'notice warn', hidden: true }, t('inbox.stopped_waiting', { client: question.client }));
  const problem = h('div', { class: 'error', role: 'alert' });
  const choices = options(session);
  const toolbar = h('div', { class: 'composer-bar' }, session.tools, suffixSwitch(session), actions(session));
  const whileOpen = [commands, clock, stopped, choices, quick, files, toolbar];
  dock.append(h('div', { class: 'composer' }, commands, clock, stopped, choices, quick,
    h('div', { class: 'reply-frame' }, replyBox, files, toolbar), problem));
  onAbort(session.signal, () => !signal.aborted && whileOpen.forEach((part) => part?.remove()));

  replyBox.placeholder = t('inbox.placeholder', { client: question.client });
  replyBox.addEventListener('input', () => session.edit({ text: replyBox.value }));
  let shown = '';
  const update = () => {
    if (draft.text !== shown) showText(replyBox, shown = draft.text);
    stopped.hidden = followed.state.agentWaiting;
    setText(problem, draft.problem?.message ?? '');
  };
  followed.changed.on(update, signal);
  update();

  bindKey({
    keys: 'Mod+Enter',
    label: 'inbox.send',
    signal,
    run: () => (followed.state.open ? session.send() : draft.text && toast(t('inbox.too_late'), { failed: true })),
  });
  mountFeature(attachments, files, session);
  mountFeature(quickReplies, quick, session);
  mountFeature(countdown, clock, session);
  if (!question.remote) mountFeature(commandPanel, commands, session);
}

/**
 * A feature that fails must not stand between the user and the reply.
 * @param {{mount: (element: HTMLElement, session: Session) => unknown}} feature
 * @param {HTMLElement} slot
 * @param {Session} session
 */
function mountFeature(feature, slot, session) {
  try {
    feature.mount(slot, session);
  } catch (error) {
    reportError(error);
  }
}

/**
 * Leaves the caret where it is when text arrives from another window.
 * @param {HTMLTextAreaElement} box
 * @param {string} text
 */
function showText(box, text) {
  if (box.value === text) return;
  const { selectionStart, selectionEnd } = box;
  const atEnd = selectionStart === box.value.length;
  box.value = text;
  if (!atEnd) box.setSelectionRange(selectionStart, selectionEnd);
}

/** @param {Session} session */
function actions(session) {
  const { signal } = session;
  const dismiss = h('button', { class: 'button quiet', title: keyHint(t('inbox.dismiss.hint'), 'Alt+W'), onclick: () => session.dismiss() }, t('inbox.dismiss'));
  const finish = h('button', { class: 'button', title: keyHint(t('inbox.finish.hint'), 'Alt+Q'), onclick: () => session.finish() }, t('inbox.finish'));
  const send = h('button', { class: 'button primary send', 'aria-keyshortcuts': 'Control+Enter Meta+Enter', onclick: () => session.send() },
    t('inbox.send'), h('span', { class: 'send-keys', 'aria-hidden': true }, keyCaps('Mod+↵').join(' ')));
  const update = () => {
    send.title = keyHint(t(session.draft.empty ? 'inbox.send_nothing' : 'inbox.send'), 'Mod+Enter');
    // Not `disabled`, which would drop the focus.
    for (const button of [dismiss, finish, send]) button.ariaDisabled = String(session.ending || connection.status !== 'online');
  };
  session.onChange(update);
  connection.changed.on(update, signal);
  bindKey({ keys: 'Alt+Q', label: 'inbox.finish.hint', signal, run: () => session.finish() });
  bindKey({ keys: 'Alt+W', label: 'inbox.dismiss.hint', signal, run: () => session.dismiss() });
  return h('div', { class: 'composer-actions' }, dismiss, finish, send);
}

/**
 * What the agent is told to do after this answer. Only interactive_feedback results say that.
 * @param {Session} session
 */
function suffixSwitch(session) {
  if (session.question.source !== 'blocking') return null;
  const show = () => (choice.value = session.settings.suffix_mode);
  const choose = (/** @type {string} */ mode) => {
    const saving = setSetting('suffix_mode', mode, session.settings.ownKeys.includes('suffix_mode') ? session.question.project : '');
    session.holdSend(saving);
    return saving.catch((error) => {
      show();
      throw error;
    });
  };
  const choice = h('select', {
    'aria-label': t('setting.suffix_mode'),
    title: keyHint(t('setting.suffix_mode.hint'), 'Alt+M'),
    onchange: () => choose(choice.value),
  }, suffixModes.map((mode) => h('option', { value: mode }, t(`choice.suffix_mode.${mode}`))));
  session.onChange(show);
  const cycle = () => choose(suffixModes[(suffixModes.indexOf(choice.value) + 1) % suffixModes.length]);
  bindKey({ keys: 'Alt+M', label: 'keys.suffix', signal: session.signal, run: cycle });
  return h('label', { class: 'inline-choice suffix' }, choice);
}
