// The page's half of signing in; signin.go gives the reasons.

import { Problem } from './i18n.js';

const storageKey = 'secret';
let token = '';

/** What this daemon takes as proof that the page is signed in. */
export const currentToken = () => token;

/** @param {string} code From a single-use link. A spent one leaves the page as it was. */
export async function redeem(code) {
  const response = await fetch('/sign-in', { method: 'POST', body: JSON.stringify({ code }) });
  if (response.ok) localStorage.setItem(storageKey, (await response.json()).secret);
}

/**
 * @param {string} secret
 * @param {string} text
 */
async function sign(secret, text) {
  const bytes = new TextEncoder();
  const key = await crypto.subtle.importKey('raw', bytes.encode(secret), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  const signature = new Uint8Array(await crypto.subtle.sign('HMAC', key, bytes.encode(text)));
  return [...signature].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

/**
 * Checks that whoever holds the port knows our secret, and derives the token for it.
 * @returns {Promise<string>} The build of the page that the daemon serves.
 */
export async function greet() {
  const challenge = crypto.randomUUID();
  const response = await fetch(`/hello?challenge=${challenge}`, { signal: AbortSignal.timeout(10_000) });
  const { run, proof, build } = await response.json();
  const secret = localStorage.getItem(storageKey);
  if (!secret || proof !== await sign(secret, `daemon:${run}:${challenge}`)) throw new Problem({ key: 'inbox.signed_out' });
  token = await sign(secret, `window:${run}`);
  return build;
}
