import { h, onAbort } from './dom.js';
import { Problem } from './i18n.js';
import { currentToken } from './secret.js';

/**
 * @param {string} method
 * @param {string} path
 * @param {any} [body]
 * @param {AbortSignal} [signal]
 */
async function request(method, path, body, signal) {
  const raw = body === undefined || body === null || body instanceof Blob || body instanceof FormData;
  const headers = { Authorization: `Bearer ${currentToken()}`, ...(!raw && { 'Content-Type': 'application/json' }) };
  const response = await fetch(path, { method, headers, signal, body: raw ? body : JSON.stringify(body) }).catch((error) => {
    throw signal?.aborted ? error : new Problem({ key: 'inbox.offline' });
  });
  if (!response.ok) throw new Problem(await response.json().catch(() => ({ message: `${response.status} ${response.statusText}` })));
  return response;
}

/**
 * Calls the daemon with JSON, or with a Blob or FormData as it is. Throws a Problem.
 * @param {string} method
 * @param {string} path
 * @param {any} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function api(method, path, body, signal) {
  const text = await (await request(method, path, body, signal)).text();
  signal?.throwIfAborted();
  return text ? JSON.parse(text) : null;
}

/**
 * Like `api`, for an answer that is a file.
 * @param {string} method
 * @param {string} path
 * @param {AbortSignal} [signal]
 */
export const apiBlob = async (method, path, signal) => (await request(method, path, undefined, signal)).blob();

/**
 * An address for an `<img>`, which cannot send the token itself. It lasts until the signal aborts.
 * @param {string} path
 * @param {AbortSignal} [signal]
 */
export async function blobURL(path, signal) {
  const url = URL.createObjectURL(await apiBlob('GET', path, signal));
  onAbort(signal, () => URL.revokeObjectURL(url));
  return url;
}

/**
 * @param {string} path
 * @param {string} name
 */
export async function download(path, name) {
  const url = await blobURL(path);
  h('a', { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/**
 * @param {string} key
 * @param {unknown} value Undefined goes back to the global value or the default.
 * @param {string} [project]
 */
export function setSetting(key, value, project = '') {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return api('POST', '/api/settings', { key, project, value: value === undefined ? null : text });
}
