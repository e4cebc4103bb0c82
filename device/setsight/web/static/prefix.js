// The page lives under a secret prefix. The browser remembers it, so that the plain address and old prefixes lead
// there too.

document.documentElement.classList.toggle("token-given", new URLSearchParams(location.search).has("token"));

try {
  const { prefix = location.pathname } = localStorage;
  if (!("locked" in document.documentElement.dataset)) {
    const remember = () => location.pathname !== "/" && localStorage.setItem("prefix", location.pathname);
    remember();
    addEventListener("moved", remember);
  } else if (prefix !== location.pathname && !location.search) {
    location.replace(prefix + location.hash);
  }
} catch {
  // Storage is blocked.
}
