import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatDate } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { icon } from '../lib/icons.js';
import { bindKey, keyHint } from '../lib/keys.js';
import { renderMarkdown } from './markdown.js';
import { replies } from './outcome.js';

/**
 * The turns of the conversation before a question, fetched when they are unfolded.
 * @param {import('../lib/types.js').Question} question
 * @param {AbortSignal} signal
 */
export function earlierTurns(question, signal) {
  let oldest = question.id;
  const more = h('button', { class: 'button quiet small', hidden: true, onclick: load }, t('inbox.more_turns'));
  const details = h('details', { class: 'turns', ontoggle: () => oldest === question.id && details.open && load() },
    h('summary', { title: keyHint(t('inbox.turns'), 'Alt+T') }, icon('down'), t('inbox.turns')), more);

  async function load() {
    const before = oldest;
    /** @type {{turns: {question: import('../lib/types.js').Question, state: import('../lib/types.js').State}[], more: boolean}} */
    const page = await api('GET', `/api/questions/${encodeURIComponent(before)}/turns`, undefined, signal);
    if (oldest !== before) return;
    oldest = page.turns[0]?.question.id ?? oldest;
    more.hidden = !page.more;
    more.after(...page.turns.map((turn) => h('section', { class: 'turn' },
      h('p', { class: 'turn-head' }, `${formatDate(turn.question.askedAt)} · ${t(`status.${turn.state.outcome?.status}`)}`),
      renderMarkdown(turn.question, signal), replies(turn.question, turn.state, { withDraft: true, signal }))));
  }

  bindKey({
    keys: 'Alt+T',
    label: 'inbox.turns',
    signal,
    run() {
      details.open = !details.open;
      details.scrollIntoView({ block: 'nearest' });
    },
  });
  return details;
}
