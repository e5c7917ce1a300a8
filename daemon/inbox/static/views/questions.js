// The open questions, and the rules for which one is on screen: it changes by itself
// only when no hands are on it.

import { dialogIsOpen, fill, setText } from '../lib/dom.js';
import { follow } from '../lib/follow.js';
import { languageChanged, t } from '../lib/i18n.js';
import { onMessage } from '../lib/live.js';
import { model } from '../lib/model.js';
import { toast } from '../lib/toast.js';
import { List } from './list.js';
import { Reader } from './reader.js';
import { stepAside } from './window.js';

/** Keys this recent may be the start of a sentence. */
const typingPause = 2000;

let lastShown = '';
let typedAt = -Infinity;
addEventListener('keydown', (event) => {
  typedAt = event.ctrlKey || event.metaKey || event.altKey ? -Infinity : performance.now();
}, true);

/** @param {string} [except] The oldest question whose agent waits, else the oldest. */
function nextInLine(except) {
  const others = model.rows.filter((row) => row.id !== except);
  return (others.find((row) => row.agentWaiting) ?? others[0])?.id ?? '';
}

/**
 * Says what became of an answer that is no longer on screen.
 * @param {import('../lib/types.js').Question} question
 */
async function reportDelivery({ id, client }) {
  const reported = new AbortController();
  const followed = await follow(id, reported.signal);
  const check = () => {
    if (followed.state.agentWaiting) return;
    const { agentMessage, draft } = followed.state;
    toast(t(agentMessage, { client }), { hint: draft.text.trim() && t('inbox.words_kept') });
    reported.abort();
  };
  followed.changed.on(check, reported.signal);
  check();
}

/**
 * @param {import('./shell.js').Frame} frame
 * @param {string} target
 * @param {boolean} unasked
 */
export function showQuestions(frame, target, unasked) {
  const { signal } = frame;
  const list = new List({ label: 'inbox.open_questions', signal, onChoose: (id, enter) => choose(id, { enter }) });
  /** @type {Reader} */
  const reader = new Reader(frame, {
    list,
    placeholder: () => model.loaded && ['done', t('inbox.empty'), t('inbox.empty.hint')],
    next: () => nextInLine(reader.id),
    onChoose: (id) => choose(id, { enter: true }),
    onGone: () => bringUp(nextInLine()),
    onEnded: afterEnding,
    onChange: stepAsideIfDone,
  });
  let endedHere = '';
  /** Whether a question has come since the one on screen was chosen. */
  let arrived = false;

  /**
   * @param {string} id
   * @param {{enter?: boolean, unasked?: boolean}} options
   */
  async function choose(id, options) {
    lastShown = id;
    arrived = false;
    list.choose(id);
    frame.remember(id);
    await reader.show(id, options);
    // It may have ended while it was fetched.
    if (reader.id === id && (arrived || options.unasked)) moveOn();
  }

  /** @param {string} id */
  const bringUp = (id) => choose(id, { unasked: true, enter: !frame.side.contains(document.activeElement) || list.rows.length < 2 });
  const handsOff = () => !reader.holdsWords && !dialogIsOpen() && performance.now() - typedAt > typingPause;

  function afterEnding() {
    const { question, followed } = reader;
    if (!question || !followed || followed.state.open) return;
    endedHere = question.id;
    typedAt = -Infinity;
    const next = nextInLine(question.id);
    // An answer that nobody waits for stays on screen, to be copied.
    const undelivered = followed.state.outcome?.answer && !followed.state.agentWaiting && !followed.state.handedOver;
    if (!next || undelivered) return stepAsideIfDone();
    reportDelivery(question);
    bringUp(next);
  }

  function stepAsideIfDone() {
    if (endedHere !== reader.id || !reader.followed?.state.handedOver) return;
    endedHere = '';
    stepAside();
  }

  /** @param {import('../lib/types.js').Row[]} added */
  function onRows(added) {
    list.show(model.rows);
    drawNote();
    for (const row of added) list.markNew(row.id);
    arrived ||= added.length > 0;
    if (reader.id) {
      if (added.length > 0 || !document.hasFocus()) moveOn(added[0]?.id);
    } else if (model.rows.length > 0) bringUp(nextInLine());
  }

  /** @param {string} [newest] Goes on from a question that has ended, to its successor if it has one. */
  function moveOn(newest) {
    const state = reader.followed?.state;
    if (!state || state.open || !handsOff()) return;
    const next = model.rows.some((row) => row.id === state.successor) ? state.successor : newest ?? nextInLine();
    if (next) bringUp(next);
  }

  function drawNote() {
    setText(list.note, model.loaded && model.rows.length === 0 ? t('inbox.none_open') : '');
  }

  function start() {
    list.show(model.rows);
    drawNote();
    const first = target || (model.rows.some((row) => row.id === lastShown) ? lastShown : nextInLine());
    choose(first, { enter: true, unasked });
    model.rowsChanged.on(onRows, signal);
    onMessage('offer', (message) => handsOff() && bringUp(message.target), signal);
  }

  fill(frame.side, list.scroller);
  languageChanged.on(drawNote, signal);
  if (model.loaded) return start();
  const loading = new AbortController();
  model.rowsChanged.on(() => {
    loading.abort();
    start();
  }, AbortSignal.any([signal, loading.signal]));
}
