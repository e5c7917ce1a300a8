// How a new question gets noticed: the count in the title, a sound, a word for screen readers.

import { blobURL } from '../lib/api.js';
import { Latest } from '../lib/dom.js';
import { originName } from '../lib/format.js';
import { languageChanged, t } from '../lib/i18n.js';
import { connection, notify, whenOnline } from '../lib/live.js';
import { model } from '../lib/model.js';
import { announce } from '../lib/toast.js';

const favicon = /** @type {HTMLLinkElement} */ (document.querySelector('link[rel=icon]'));
const usualIcon = favicon.href;

/** The program's icon, or the user's own. */
export const logo = Object.assign(new Image(), { src: usualIcon, alt: '', className: 'logo' });

function showTitle() {
  const count = model.rows.length > 0 ? `(${model.rows.length}) ` : '';
  // The daemon finds its window by this title, and a signed-out one is no use to it.
  document.title = connection.status === 'signed-out' ? 'traybridge' : count + t('inbox.title');
}

/** Two soft notes. The context is closed afterwards, since an open one keeps the sound card awake. */
async function chime() {
  const audio = new AudioContext();
  [660, 880].forEach((frequency, index) => {
    const start = audio.currentTime + index * 0.11;
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setTargetAtTime(0.12, start, 0.004).setTargetAtTime(0, start + 0.03, 0.09);
    const note = new OscillatorNode(audio, { frequency });
    note.connect(volume).connect(audio.destination);
    note.start(start);
  });
  await new Promise((resolve) => setTimeout(resolve, 900));
  await audio.close();
}

/** @param {import('../lib/types.js').Row[]} added */
function greet(added) {
  const newest = added.at(-1);
  if (!newest) return;
  announce(`${t('inbox.new_question', { origin: originName(newest) })}: ${newest.excerpt}`);
  if (!model.settings.sound || !navigator.userActivation?.hasBeenActive) return;
  // One chime for many windows or a burst of questions; after the paint, since starting audio is slow.
  navigator.locks.request('chime', { ifAvailable: true }, (lock) => lock && new Promise((resolve) => setTimeout(resolve, 50)).then(chime));
}

function followLook() {
  const loading = new Latest();
  let shownIcon = '';
  model.settingsChanged.on(async () => {
    document.documentElement.dataset.theme = model.settings.theme;
    if (shownIcon === model.settings.icon) return;
    shownIcon = model.settings.icon;
    const signal = loading.next();
    const url = shownIcon && await blobURL('/api/icon', signal).catch(() => '');
    if (!signal.aborted) favicon.href = logo.src = url || usualIcon;
  });
}

export function startAttention() {
  showTitle();
  for (const change of [model.rowsChanged, languageChanged, connection.changed]) change.on(showTitle);
  model.rowsChanged.on(greet);
  followLook();

  const used = new AbortController();
  const noteUse = () => {
    if (!navigator.userActivation?.hasBeenActive) return;
    used.abort();
    whenOnline(() => notify('audible'));
  };
  for (const event of ['keyup', 'pointerup']) addEventListener(event, noteUse, { capture: true, signal: used.signal });
}
