// Finds the default browser on macOS, and raises or minimises one of its windows.
// Run by `osascript -l JavaScript` with the arguments: path | raise TITLE… | minimise TITLE…
/* global ObjC, $, Application */

ObjC.import("AppKit");

/**
 * @param {any} window
 * @param {boolean} minimised
 */
function setMinimised(window, minimised) {
  try {
    window.minimized = minimised; // Chromium's name for it
  } catch {
    window.miniaturized = minimised; // Safari's and Firefox's
  }
}

/** @param {string[]} args */
// eslint-disable-next-line no-unused-vars -- osascript calls it
function run([verb, ...titles]) {
  const bundle = $.NSWorkspace.sharedWorkspace.URLForApplicationToOpenURL($.NSURL.URLWithString("http://localhost/"));
  if (bundle.isNil()) return "";
  if (verb === "path") return bundle.path.js;

  const browser = Application(bundle.path.js);
  if (!browser.running()) return ""; // asking for its windows would start it
  const window = browser.windows().find((/** @type {any} */ each) => titles.some((title) => each.name()?.includes(title)));
  if (!window) return "";
  setMinimised(window, verb === "minimise");
  if (verb === "raise") {
    window.index = 1;
    browser.activate();
  }
  return "done";
}
