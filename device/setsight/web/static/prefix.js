// The page lives under a secret prefix. The browser remembers it, so that the plain address leads there too.

try {
  const locked = "locked" in document.documentElement.dataset;
  if (location.pathname !== "/") {
    if (!locked) localStorage.prefix = location.pathname;
  } else if (locked && !location.search && localStorage.prefix) {
    location.replace(localStorage.prefix + location.hash);
  }
} catch {
  // Storage is blocked.
}
