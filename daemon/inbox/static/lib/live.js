// The one WebSocket to the daemon: calls out, changes in, and coming back after a break.

import { Emitter, onAbort } from './dom.js';
import { Problem } from './i18n.js';
import { currentToken, greet } from './secret.js';

const longestPause = 1500;
/** A tunnel can die without closing, and then only silence tells. */
const silenceLimit = 3000;
const hangUpAfter = 30_000;

/** @typedef {'connecting' | 'online' | 'offline' | 'signed-out'} Status */

export const connection = {
  /** @type {Status} */
  status: 'connecting',
  changed: new Emitter(),
};

/** @type {Emitter<any>} */
const messages = new Emitter();
/** @type {Map<number, {resolve: (value?: unknown) => void, reject: (error: Error) => void}>} */
const unanswered = new Map();
/** @type {WebSocket | null} */
let socket = null;
let dialling = false;
let lastNumber = 0;
let pause = 0;
let retry = 0;
let silence = 0;

/**
 * @param {string} type
 * @param {(message: any) => unknown} listener
 * @param {AbortSignal} [signal]
 */
export function onMessage(type, listener, signal) {
  messages.on((message) => message.type === type && listener(message), signal);
}

/**
 * Runs now if connected, and after each reconnection.
 * @param {() => unknown} listener
 * @param {AbortSignal} [signal]
 */
export function whenOnline(listener, signal) {
  const ifOnline = () => connection.status === 'online' && listener();
  connection.changed.on(ifOnline, signal);
  if (!signal?.aborted) ifOnline();
}

/** @param {Status} status */
function setStatus(status) {
  if (connection.status === status) return;
  connection.status = status;
  connection.changed.emit();
}

/**
 * Resolves once the daemon has done it, and has sent the changes that it caused.
 * @param {string} type
 * @param {Record<string, unknown>} [details]
 */
export function call(type, details = {}) {
  if (socket?.readyState !== WebSocket.OPEN) return Promise.reject(new Problem({ key: 'inbox.offline' }));
  socket.send(JSON.stringify({ ...details, type, call: ++lastNumber }));
  silence ||= setTimeout(() => {
    setStatus('offline');
    silence = setTimeout(hangUp, hangUpAfter);
  }, silenceLimit);
  return new Promise((resolve, reject) => unanswered.set(lastNumber, { resolve, reject }));
}

/**
 * A call that matters only to this connection, so that its failure does not.
 * @param {string} type
 * @param {Record<string, unknown>} [details]
 */
export function notify(type, details) {
  call(type, details).catch(() => {});
}

/**
 * Follows a feature's feed. It starts afresh after a reconnection.
 * @param {string} feed
 * @param {string} argument
 * @param {(value: any) => unknown} listener
 * @param {AbortSignal} [signal]
 */
export function subscribe(feed, argument, listener, signal) {
  let subscription = 0;
  onMessage('feed', (message) => message.subscription === subscription && listener(message.value), signal);
  whenOnline(() => {
    if (subscription) notify('unsubscribe', { subscription });
    subscription = ++lastNumber;
    notify('subscribe', { subscription, feed, argument });
  }, signal);
  onAbort(signal, () => notify('unsubscribe', { subscription }));
}

/** @param {MessageEvent} event */
function receive(event) {
  clearTimeout(silence);
  silence = 0;
  const message = JSON.parse(event.data);
  const caller = message.type === 'reply' && unanswered.get(message.call);
  if (caller) {
    unanswered.delete(message.call);
    if (message.error) caller.reject(new Problem(message.error));
    else caller.resolve();
  }
  setStatus('online');
  messages.emit(message);
}

function hangUp() {
  if (socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
  }
  clearTimeout(silence);
  silence = 0;
  for (const caller of unanswered.values()) caller.reject(new Problem({ key: 'inbox.offline' }));
  unanswered.clear();
  setStatus('offline');
  pause = Math.min(longestPause, pause * 2 + 25);
  clearTimeout(retry);
  retry = setTimeout(connect, pause);
}

export async function connect() {
  if (socket || dialling) return;
  dialling = true;
  try {
    // Unsaved drafts are in the browser's storage, so an upgrade may reload the page.
    if (!import.meta.url.includes(`/${await greet()}/`)) return location.reload();
    socket = new WebSocket(`ws://${location.host}/api/live?focused=${document.hasFocus()}`, ['traybridge', currentToken()]);
    socket.onopen = () => (pause = 0);
    socket.onmessage = receive;
    socket.onclose = hangUp;
  } catch (error) {
    if (error instanceof Problem) setStatus('signed-out');
    else hangUp();
  } finally {
    dialling = false;
  }
}

// Loopback works without a network, so "offline" is only a reason to check.
addEventListener('offline', () => socket && hangUp());
for (const event of ['online', 'focus']) addEventListener(event, () => connection.status !== 'connecting' && connect());
addEventListener('storage', () => connection.status === 'signed-out' && connect());
