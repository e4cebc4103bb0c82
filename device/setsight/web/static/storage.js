// What the browser remembers. Where storage is blocked, it remembers nothing.

/** @param {"localStorage" | "sessionStorage"} kind */
const storage = (kind) => ({
  /** @param {string} name */
  get(name) {
    try {
      return JSON.parse(window[kind].getItem(name) ?? "null");
    } catch {
      return null;
    }
  },
  /** @param {string} name @param {unknown} value */
  set(name, value) {
    try {
      window[kind].setItem(name, JSON.stringify(value));
    } catch {
      // The choice lasts until the page is closed.
    }
  },
});

export const browserStorage = storage("localStorage");
export const tabStorage = storage("sessionStorage");
