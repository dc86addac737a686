// sessionStorage belongs to one tab and outlives a reload. Nothing here leaves the browser but through Streamlit.
const DRAFTS = "strictlab.drafts";
const UNSENT = "strictlab.unsent";

function read(key, fallback) {
  try {
    return JSON.parse(sessionStorage.getItem(key)) ?? fallback;
  } catch {
    return fallback;
  }
}

function write(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

// Left in the address bar, a link would replace later edits at the next reload.
function forgetLink() {
  if (/^#w=/.test(location.hash) || /[?&]sample=/.test(location.search)) history.replaceState(history.state, "", location.pathname);
}

function takeLink() {
  const link = location.hash.startsWith("#w=") ? location.hash.slice(1, 200000) : "";
  if (link) forgetLink();
  return link;
}

// Streamlit sends an editor's text only on blur or Ctrl+Enter. Until then it is kept here, and it is sent
// if the editor is taken away, as happens on Back or when the server fills it with something else.
function guardEditors(names, bridge) {
  const selector = (name) => `[class*="st-key-${name}-"]`;
  const nameOf = (node) => names.find((name) => node.closest?.(selector(name)));
  let focused = null;
  const on = (type, handler) => document.addEventListener(type, (event) => nameOf(event.target) && handler(event), true);

  on("input", ({ target }) => write(UNSENT, { [nameOf(target)]: target.value }));
  on("focusin", ({ target }) => (focused = { name: nameOf(target), node: target, path: location.pathname }));
  on("keydown", ({ key, ctrlKey, metaKey, target }) => {
    if (key === "Enter" && (ctrlKey || metaKey || target.tagName === "INPUT")) write(UNSENT, {});
  });
  on("focusout", ({ target }) =>
    setTimeout(() => {
      if (!target.isConnected || target === document.activeElement) return;
      if (nameOf(target) in read(UNSENT, {})) write(UNSENT, {});
      if (focused?.node === target) focused = null;
    }),
  );
  new MutationObserver(() => {
    if (!focused || focused.node.isConnected) return;
    const unsent = read(UNSENT, {});
    if (focused.name in unsent) {
      write(UNSENT, {});
      focused.wasTyping = true;
      bridge.send("typed", unsent);
    }
    const { name, path, wasTyping } = focused;
    const successor = document.querySelector(`${selector(name)} :is(textarea, input)`);
    if (path !== location.pathname) focused = null;
    else if (successor && document.activeElement === document.body) {
      successor.focus();
      successor.setSelectionRange(wasTyping ? successor.value.length : 0, successor.value.length);
      if (name in unsent) focused.wasTyping = true;
    }
  }).observe(document.body, { childList: true, subtree: true });
  document.body.spellcheck = false;
}

export default function ({ data, setTriggerValue }) {
  if (!window.strictlab) guardEditors(data.editors, (window.strictlab = {}));
  const bridge = Object.assign(window.strictlab, { send: setTriggerValue });
  const announce = (link) => bridge.send("arrived", { link, drafts: read(DRAFTS, []), unsent: read(UNSENT, {}) });

  if (data.drafts === null) {
    // Kept until the server answers, since an early message can be lost to a rerun.
    bridge.link = takeLink() || bridge.link || "";
    bridge.isGreeting = true;
    announce(bridge.link);
  } else {
    if (bridge.isGreeting) write(UNSENT, {});
    Object.assign(bridge, { link: "", isGreeting: false });
    if (!location.hash) forgetLink();
    if (!write(DRAFTS, data.drafts)) write(DRAFTS, data.drafts.slice(-1));
  }

  window.onhashchange = () => {
    const link = takeLink();
    if (link) announce(link);
  };
}
