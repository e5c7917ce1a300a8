/**
 * Writes seconds as 0:07, 12:30 or 1:02:03.
 * @param {number} seconds
 */
export function clock(seconds) {
  const pad = (/** @type {number} */ n) => String(n).padStart(2, '0');
  const hours = Math.floor(seconds / 3600);
  const minutes = Math.floor(seconds / 60) % 60;
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds % 60)}`;
}
