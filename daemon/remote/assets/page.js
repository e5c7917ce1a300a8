// Extras for the answer page, which works without them: words and ticks outlive the
// tab and a lost connection, and photos are checked and shown before they are sent.

const SAVE_DELAY_MS = 1500;
const SAVE_TIMEOUT_MS = 10_000;
const KEEP_MS = 2 * 24 * 60 * 60 * 1000;
const STORE = 'traybridge.unsent';

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

const id = find('main', HTMLElement).dataset.question ?? '';

/** @returns {Record<string, {text: string, ticked?: string[], at: number}>} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORE) ?? '{}');
  } catch {
    return {};
  }
}

/**
 * @param {string} text
 * @param {string[]} ticked
 */
function remember(text, ticked) {
  const recent = Object.entries(stored()).filter(([other, words]) => other !== id && Date.now() - words.at < KEEP_MS);
  if (text || ticked.length > 0) recent.push([id, { text, ticked, at: Date.now() }]);
  try {
    localStorage.setItem(STORE, JSON.stringify(Object.fromEntries(recent)));
  } catch {
    // Storage is off or full; traybridge still gets the draft.
  }
}

function showUnsentWords() {
  const text = stored()[id]?.text ?? '';
  const unsent = find('#unsent', HTMLElement);
  if (document.querySelector('#outcome .phone-words')?.textContent?.endsWith(text)) {
    remember('', []);
  } else if (text.trim() && unsent.hidden) {
    find('#unsent .phone-words', HTMLElement).textContent = text;
    unsent.hidden = false;
  }
}

function showLocalExpiry() {
  const time = find('time', HTMLTimeElement);
  const at = new Date(time.dateTime);
  /** @type {Intl.DateTimeFormatOptions} */
  const day = at.toDateString() === new Date().toDateString() ? {} : { month: 'short', day: 'numeric' };
  const when = at.toLocaleString(undefined, { ...day, hour: 'numeric', minute: '2-digit' });
  time.textContent = (time.dataset.until ?? '').replace('{time}', when);
}

/** @param {string} [text] */
function showTrouble(text) {
  const trouble = find('#trouble', HTMLElement);
  trouble.textContent = text ?? '';
  trouble.hidden = !text;
}

/** @param {HTMLInputElement} input */
function previewPhotos(input) {
  const { photoBytes, photos, totalBytes, refusal } = input.dataset;
  const sizes = [...(input.files ?? [])].map((file) => file.size);
  const over = sizes.length > Number(photos) || sizes.some((size) => size > Number(photoBytes))
    || sizes.reduce((sum, size) => sum + size, 0) > Number(totalBytes);
  showTrouble(over ? refusal : '');
  if (over) input.value = '';
  find('#previews', HTMLElement).replaceChildren(...[...(input.files ?? [])].map((file) => (
    Object.assign(new Image(), { src: URL.createObjectURL(file), alt: file.name })
  )));
  find('#no-photos', HTMLElement).hidden = !input.value;
}

/**
 * Reports whether traybridge could be reached.
 * @param {HTMLFormElement} form
 */
async function saveDraft(form) {
  const body = new FormData(form);
  body.delete('photo');
  body.set('action', 'draft');
  const response = await fetch(location.href, { method: 'POST', body, signal: AbortSignal.timeout(SAVE_TIMEOUT_MS) })
    .catch(() => null);
  // Past the rate limit, or behind a proxy whose traybridge is down, a real Send would lose the form.
  const reached = response !== null && response.status !== 429 && response.status < 500;
  if (!reached) showTrouble(form.dataset.offline);
  else showTrouble(response.status === 409 ? form.dataset.ended : '');
  return reached;
}

/** @param {HTMLFormElement} form */
function enhance(form) {
  const reply = find('textarea', HTMLTextAreaElement);
  const photo = find('input[type=file]', HTMLInputElement);
  const send = find('button.primary', HTMLButtonElement);
  const boxes = [...form.querySelectorAll('input')].filter((input) => input.type === 'checkbox');
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const sendLabel = send.textContent;
  let saving = Promise.resolve(true);
  let timer = 0;
  let begun = false;
  let cleared = false;

  // One after another, so that an old draft never lands on a newer one.
  const save = () => {
    clearTimeout(timer);
    saving = saving.then(() => saveDraft(form));
    return saving;
  };
  /** @param {boolean} busy */
  const setBusy = (busy) => {
    form.ariaBusy = String(busy);
    send.textContent = busy ? send.dataset.busy ?? '' : sendLabel;
  };

  // A phone may drop the tab while its camera is open. A form that came back refused is newer.
  const kept = stored()[id];
  reply.value ||= kept?.text ?? '';
  if (ticked().length === 0) for (const box of boxes) box.checked = kept?.ticked?.includes(box.value) ?? false;
  form.addEventListener('input', (event) => {
    if (event.target === photo) return;
    remember(reply.value, ticked());
    clearTimeout(timer);
    // The first keystroke goes at once: it stops an auto-reply.
    timer = window.setTimeout(save, begun ? SAVE_DELAY_MS : 0);
    begun = true;
  });
  photo.addEventListener('change', () => previewPhotos(photo));
  find('#no-photos', HTMLElement).addEventListener('click', () => {
    photo.value = '';
    previewPhotos(photo);
  });
  reply.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.isComposing) form.requestSubmit();
  });
  form.addEventListener('submit', async (event) => {
    if (cleared) return;
    event.preventDefault();
    if (form.ariaBusy === 'true') return;
    setBusy(true);
    if (!await save()) {
      setBusy(false);
      return;
    }
    cleared = true;
    form.requestSubmit(event.submitter);
    cleared = false;
    // A stalled upload can then be sent again; a repeat is recognised.
    timer = window.setTimeout(setBusy, SAVE_TIMEOUT_MS, false);
  });
}

const form = document.querySelector('form');
if (form) {
  showLocalExpiry();
  // An older phone keeps the plain form.
  if ('timeout' in AbortSignal) enhance(form);
} else {
  showUnsentWords();
}
