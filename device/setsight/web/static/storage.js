// What the browser remembers. Where storage is blocked, it remembers nothing.

const storage = (kind) => ({
  get(name) {
    try {
      return JSON.parse(window[kind].getItem(name));
    } catch {
      return null;
    }
  },
  set(name, value) {
    try {
      window[kind].setItem(name, JSON.stringify(value));
    } catch {
      // The choice lasts until the page is closed.
    }
  },
});

export const [browserStorage, tabStorage] = ["localStorage", "sessionStorage"].map(storage);
