// How an ended question reads.

import { attachmentList } from '../features/attachments.js';
import { h } from '../lib/dom.js';
import { formatDate } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { icon, iconButton } from '../lib/icons.js';
import { keyHint } from '../lib/keys.js';
import { copyText } from '../lib/toast.js';

/**
 * @typedef {import('../lib/types.js').Question} Question
 * @typedef {import('../lib/types.js').State} State
 */

/**
 * @param {string} tone
 * @param {string} title
 * @param {string} text
 * @param {HTMLElement | null} [files]
 */
function bubble(tone, title, text, files = null) {
  return (text !== '' || files !== null) && h('section', { class: `bubble ${tone}` },
    h('header', null, h('h2', null, title), text && iconButton('copy', t('inbox.copy_reply'), () => copyText(text))),
    text && h('p', { dir: 'auto' }, text), files);
}

/** @param {import('../lib/types.js').Group} group Its title is often the question itself. */
function offered({ title, options }) {
  return h('div', { class: 'offered' }, title && h('h2', null, title), h('ul', { 'aria-label': title || t('export.options') },
    options.map(({ key, label, description }) => h('li', { dir: 'auto' }, key && `${key}. `, label, description && h('small', null, description)))));
}

/**
 * What was on offer, what was said, and any words that reached no agent.
 * @param {Question} question
 * @param {State} state
 * @param {{withDraft: boolean, signal: AbortSignal}} options
 */
export function replies(question, { outcome, late, draft }, { withDraft, signal }) {
  const files = (/** @type {import('../lib/types.js').Attachment[]} */ list) => (list.length > 0 ? attachmentList(list, signal) : null);
  const labels = question.groups.flatMap((group) => group.options.map((option) => option.label));
  const unsent = [draft.selected.map((index) => labels[index]).join('; '), draft.text].filter((part) => part.trim()).join('\n\n');
  const title = outcome && [t(`inbox.from.${outcome.from || 'inbox'}`), formatDate(outcome.at), outcome.hasLogs && t('inbox.with_logs')].filter(Boolean).join(' · ');
  return [
    ...question.groups.map(offered),
    outcome && bubble('sent', title ?? '', outcome.answer, files(outcome.attachments)),
    ...late.map((words) => bubble('kept', t('inbox.late'), words)),
    withDraft && bubble('kept', t('inbox.unsent'), unsent, files(draft.attachments)),
  ];
}

/**
 * The truth about the ending, always in view.
 * @param {Question} question
 * @param {State} state
 * @param {{typing: boolean, copy: () => string, next: (() => void) | null}} actions
 */
export function outcomeBar({ client }, state, { typing, copy, next }) {
  const status = state.outcome?.status;
  const leftOver = typing || state.late.length > 0 || state.draft.text.trim() !== '';
  const stranded = !state.handedOver && !state.agentWaiting && Boolean(state.outcome?.answer);
  const delivered = state.handedOver && (status === 'answered' || status === 'finished');
  const [tone, picture] = leftOver || stranded ? ['warn', 'alert'] : delivered ? ['ok', 'done'] : ['', state.agentWaiting ? 'clock' : 'info'];
  return h('div', { class: `notice ${tone}` }, icon(picture),
    h('div', { class: 'outcome-text' },
      h('strong', null, t(`status.${status}`)), ' · ', t(state.agentMessage, { client }),
      leftOver && h('div', null, t(state.successor ? 'inbox.words_moved' : 'inbox.words_kept'))),
    (leftOver || stranded) && h('button', { class: 'button', title: keyHint(t('inbox.copy_reply'), 'Alt+C'), onclick: () => copyText(copy()) },
      icon('copy'), t('inbox.copy')),
    next && h('button', { class: 'button', onclick: next }, t(state.successor ? 'inbox.successor' : 'keys.next'), icon('next')));
}
