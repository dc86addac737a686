// The one line between the editors and the server. It outlives every page, so no edit is lost with its editor.
// sessionStorage belongs to one tab and outlives a reload. Nothing here leaves the browser but through Streamlit.
const DRAFTS = "strictlab.drafts";
const OUTBOX = "strictlab.outbox";
const PAUSE = 300;
const LONGEST_BLANK = 1500;
const RETRY = 3000;

function read(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key)) ?? [];
  } catch {
    return [];
  }
}

// When the list is too large to store, its oldest entries go.
function write(key, list) {
  try {
    sessionStorage.setItem(key, JSON.stringify(list));
  } catch {
    if (list.length) write(key, list.slice(1));
  }
}

// The page is hidden for as long as a draft or a link is about to replace what it shows. See also reveal.js.
function reveal() {
  document.documentElement.dataset.strictlab = "ready";
}

class Bridge {
  constructor() {
    this.editors = {};
    // The edits that the server has not yet said it has, in order.
    this.outbox = read(OUTBOX);
    this.number = this.outbox.at(-1)?.number ?? 0;
    this.lastEdits = {};
    this.sent = 0;
    this.link = "";
    this.listen();
    this.keepHistoryShort();
    keepFocusInReach();
  }

  listen() {
    addEventListener("hashchange", () => this.takeLink() && this.announce());
    // Whatever the visitor does next must see what they have typed.
    addEventListener("pointerdown", () => this.flush(), true);
    addEventListener("focusout", () => this.flush(), true);
    addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && this.flush());
    addEventListener("click", ({ target }) => {
      const { editor, line } = target.closest?.("[data-editor]")?.dataset ?? {};
      this.editors[editor]?.goTo(Number(line) - 1);
    });
  }

  // Streamlit adds a step to the history for each part of an address that it changes. Opening a link is one step.
  keepHistoryShort() {
    const push = history.pushState.bind(history);
    history.pushState = (state, title, url) => {
      const isSamePage = new URL(url, location).pathname === location.pathname;
      if (isSamePage || this.isOpeningLink) history.replaceState(state, title, url);
      else push(state, title, url);
    };
  }

  // Left in the address bar, a link would replace later edits at the next reload.
  takeLink() {
    if (location.hash.startsWith("#w=")) this.link = location.hash.slice(1, 200000);
    if (this.link || /[?&]sample=/.test(location.search)) {
      this.isOpeningLink = true;
      history.replaceState(history.state, "", location.pathname);
    }
    return this.link;
  }

  announce() {
    this.send("arrived", { link: this.link, drafts: read(DRAFTS), edits: this.outbox, number: this.number });
  }

  edited({ name, area }, { replaces = false, isComposing = false }) {
    const edit = { name, text: area.value, replaces, number: (this.lastEdits[name] = ++this.number) };
    const last = this.outbox.at(-1);
    if (last?.name === name && !replaces && last.number > this.sent) Object.assign(last, edit, { replaces: last.replaces });
    else this.outbox.push(edit);
    write(OUTBOX, this.outbox);
    clearTimeout(this.timer);
    if (!isComposing) this.timer = setTimeout(() => this.flush(), PAUSE);
  }

  flush() {
    clearTimeout(this.timer);
    if (this.sent === this.number || !this.outbox.length || this.isGreeting) return;
    this.sent = this.number;
    this.deliver();
  }

  // A message can be lost to a rerun or a broken connection, so it goes again until the server has it.
  deliver() {
    clearTimeout(this.retry);
    const due = this.outbox.filter((edit) => edit.number <= this.sent);
    if (!due.length) return;
    this.send("edited", due);
    this.retry = setTimeout(() => this.deliver(), RETRY);
  }

  // What the server drew counts only if it had seen the editor's last edit.
  show({ parent, data }) {
    const isCurrent = (name, { seen }) => (this.lastEdits[name] ?? 0) <= seen;
    if (data.marks) {
      this.found = data;
      if (data.is_settled) reveal();
    } else {
      const editor = (this.editors[data.name] ??= new Editor(data.name, (...edit) => this.edited(...edit)));
      editor.attach(parent, data);
      if (data.text !== null && isCurrent(data.name, data)) editor.replace(data.text);
    }
    for (const [name, editor] of Object.entries(this.found ? this.editors : {})) {
      const { marks, stamps } = this.found;
      if (isCurrent(name, this.found) && (!marks[name] || stamps[name] === editor.stamp)) editor.mark(marks[name] ?? []);
    }
  }

  update({ drafts, seen, is_moving }) {
    if (drafts === null) {
      // The link is kept until the server answers, since an early message can be lost to a rerun.
      this.isGreeting = true;
      this.takeLink();
      this.announce();
    } else {
      const wasGreeting = this.isGreeting;
      Object.assign(this, { isGreeting: false, link: "", isOpeningLink: is_moving });
      this.outbox = this.outbox.filter((edit) => edit.number > seen);
      write(DRAFTS, drafts);
      write(OUTBOX, this.outbox);
      if (wasGreeting) {
        this.flush();
        setTimeout(reveal, LONGEST_BLANK);
      }
    }
  }
}

export default function ({ data, setTriggerValue }) {
  if (!window.strictlab) {
    window.strictlab = new Bridge();
    for (const waiting of window.strictlabWaiting ?? []) window.strictlab.show(waiting);
  }
  window.strictlab.send = setTriggerValue;
  window.strictlab.update(data);
}
