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

function takeLink() {
  const link = location.hash.startsWith("#w=") ? location.hash.slice(1, 200000) : "";
  // Left in place, the link would replace later edits at the next reload.
  if (link) history.replaceState(history.state, "", location.pathname + location.search);
  return link;
}

export default function ({ data, setTriggerValue }) {
  const announce = (link) => setTriggerValue("arrived", { link, drafts: read(DRAFTS, []), unsent: read(UNSENT, {}) });
  const editorOf = (element) => data.editors.find((name) => element?.closest?.(`[class*="st-key-${name}-"]`));

  if (data.drafts === null) {
    // Kept until the server answers, since an early message can be lost to a rerun.
    window.strictlabLink = takeLink() || window.strictlabLink || "";
    announce(window.strictlabLink);
  } else {
    window.strictlabLink = "";
    if (JSON.stringify(data.drafts) !== JSON.stringify(read(DRAFTS, []))) {
      if (!write(DRAFTS, data.drafts)) write(DRAFTS, data.drafts.slice(-1));
      const typing = editorOf(document.activeElement);
      const unsent = read(UNSENT, {});
      write(UNSENT, typing in unsent && unsent[typing] === document.activeElement.value ? { [typing]: unsent[typing] } : {});
    }
  }

  window.onhashchange = () => {
    const link = takeLink();
    if (link) announce(link);
  };
  document.oninput = ({ target }) => {
    const name = editorOf(target);
    if (name) write(UNSENT, { ...read(UNSENT, {}), [name]: target.value });
  };
  document.body.spellcheck = false;
}
