/** @type {import('../lib/index.js').Section[]} */
export const sections = [];
