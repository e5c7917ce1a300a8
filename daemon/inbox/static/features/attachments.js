import { api, bindKey, h, iconButton, t } from '../lib/index.js';
import { Attacher } from './images/attacher.js';
import { deliveryControl } from './images/delivery.js';
import { acceptFiles } from './images/incoming.js';
import { pendingTile, showPlanned, tile } from './images/tiles.js';

/** @import { Attachment, Session } from '../lib/index.js' */
/** @import { Planned } from './images/tiles.js' */

/**
 * The strip of a draft's attachments, and the ways to add to it.
 * @param {HTMLElement} element @param {Session} session
 */
export function mount(element, session) {
  const attacher = new Attacher(session, render);
  const list = h('ul', { class: 'images-tiles', 'aria-label': t('images.attachments') });
  const problems = h('div', { class: 'notice danger images-problems', role: 'alert', hidden: true });
  const delivery = deliveryControl(attacher);
  const strip = h('div', { class: 'images-strip' }, list, delivery.element, problems);
  /** Tiles are kept while their attachment is the same, so that nothing flickers. @type {Map<string, HTMLElement>} */
  let tiles = new Map();
  let drawn = '';
  let planning = new AbortController();

  function render() {
    const attachments = session.draft.attachments;
    const { pending, revision } = attacher;
    const state = JSON.stringify([attachments, pending, revision, attacher.problems.map(String), attacher.inline, session.settings['images.target_kb']]);
    if (state === drawn || session.signal.aborted) return;
    drawn = state;
    tiles = new Map(attachments.map((attachment) => {
      const key = JSON.stringify([attachment, revision]);
      return [key, tiles.get(key) ?? tile(attachment, session.signal, attacher)];
    }));
    list.replaceChildren(...tiles.values(), ...pending.map(({ name }) => pendingTile(name)));
    list.hidden = list.children.length === 0;
    showProblems();
    delivery.element.hidden = !attachments.some((attachment) => attachment.width);
    delivery.showSettings();
    if (list.hidden && problems.hidden) strip.remove();
    else if (!strip.isConnected) element.append(strip);
    planning.abort();
    if (!delivery.element.hidden) void plan(attachments);
  }

  /** Asking also has the daemon prepare whatever Send will need. @param {Attachment[]} attachments */
  async function plan(attachments) {
    planning = new AbortController();
    /** @type {Record<string, Planned> | null} */
    const plans = await api('GET', `${attacher.base}/plan`, undefined, planning.signal).catch(() => null);
    if (!plans) return; // overtaken, or offline, which the page says
    [...tiles.values()].forEach((shown, index) => showPlanned(shown, plans[attachments[index].path], attacher.inline));
    delivery.showPlans(Object.values(plans));
  }

  function showProblems() {
    const dismiss = () => {
      attacher.problems = [];
      render();
      session.replyBox.focus();
    };
    problems.hidden = attacher.problems.length === 0;
    problems.replaceChildren(
      h('div', {}, attacher.problems.map((problem) => h('div', {}, problem.message, ' ', 'hint' in problem ? String(problem.hint ?? '') : ''))),
      iconButton('close', t('images.dismiss'), dismiss));
  }

  addTools(attacher);
  acceptFiles(attacher);
  session.onChange(render);
}

/** @param {Attacher} attacher */
function addTools(attacher) {
  const { session } = attacher;
  const { signal } = session;
  const picker = h('input', { type: 'file', multiple: true, hidden: true });
  picker.addEventListener('change', () => {
    attacher.add([...(picker.files ?? [])]);
    picker.value = '';
    session.replyBox.focus();
  });
  const pick = () => {
    session.engage();
    picker.click();
  };
  const capture = () => attacher.screenshot();
  session.tools.append(
    iconButton('paperclip', t('images.attach'), pick, 'Alt+A'), iconButton('camera', t('images.screenshot'), capture, 'Alt+X'), picker);
  bindKey({ keys: 'Alt+A', label: 'images.attach', run: pick, signal });
  bindKey({ keys: 'Alt+X', label: 'images.screenshot', run: capture, signal });
  bindKey({
    keys: 'Alt+N',
    label: 'images.annotate_last',
    run() {
      const last = session.draft.attachments.findLast((attachment) => attachment.width);
      if (last) void attacher.annotate(last);
    },
    signal,
  });
}

/**
 * The attachments of a reply that has been given, to look at.
 * @param {Attachment[]} attachments @param {AbortSignal} signal
 */
export function attachmentList(attachments, signal) {
  return h('ul', { class: 'images-tiles', 'aria-label': t('images.attachments') }, attachments.map((attachment) => tile(attachment, signal)));
}
