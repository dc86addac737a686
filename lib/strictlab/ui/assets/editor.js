// A code editor over a native textarea, which keeps the caret, undo, selection and input methods the browser's own.
// The textarea's text is transparent. Under it lies the same text, a block a line, with colour and underlines.
const MAX_COLOURED_TEXT = 400000;
const SIGNS = { bad: "✕", warn: "!", info: "i" };

class Editor {
  constructor(name, onEdit) {
    this.name = name;
    this.lines = [];
    this.marks = [];
    this.scrollTop = 0;
    this.area = element("textarea", { id: `editor-${name}`, spellcheck: false, autocapitalize: "off", autocomplete: "off" });
    this.area.setAttribute("autocorrect", "off");
    this.area.setAttribute("aria-describedby", `editor-${name}-status`);
    this.layer = element("div", { className: "layer", ariaHidden: "true" });
    this.scroller = element("div", { className: "scroller", tabIndex: -1 }, element("div", { className: "sheet" }, this.layer, this.area));
    this.label = element("label", { htmlFor: this.area.id });
    this.status = element("div", { className: "status", id: `editor-${name}-status`, role: "status" });
    this.root = element("div", { className: "sl editor" }, this.label, this.scroller, this.status);
    this.listen(onEdit);
    this.draw();
  }

  listen(onEdit) {
    const { area } = this;
    let replaces = false;
    area.addEventListener("beforeinput", ({ inputType }) => {
      const selected = area.selectionEnd - area.selectionStart;
      replaces = !inputType.startsWith("history") && 2 * selected > area.value.length;
    });
    area.addEventListener("input", ({ isComposing }) => {
      this.draw();
      onEdit(this, { replaces, isComposing });
      replaces = false;
    });
    area.addEventListener("compositionend", () => onEdit(this, {}));
    area.addEventListener("keydown", (event) => this.onKey(event));
    for (const type of ["keyup", "pointerup", "focus", "blur"]) area.addEventListener(type, () => this.tell());
    area.addEventListener("mousemove", ({ clientX, clientY }) => {
      const faults = this.marks.length && document.elementsFromPoint(clientX, clientY).find((each) => each.faults?.length)?.faults;
      area.title = faults ? faults.map((mark) => mark.message).join("\n") : "";
    });
    this.scroller.addEventListener("scroll", () => this.scroller.isConnected && (this.scrollTop = this.scroller.scrollTop));
  }

  onKey(event) {
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "F8" && this.marks.length) {
      event.preventDefault();
      const caret = this.area.selectionStart;
      const starts = this.marks.map((mark) => [this.offsetOf(mark.line, mark.from), mark]).sort((a, b) => a[0] - b[0]);
      const [, next] = event.shiftKey ? (starts.findLast(([at]) => at < caret) ?? starts.at(-1)) : (starts.find(([at]) => at > caret) ?? starts[0]);
      this.goTo(next.line, next.from);
    } else if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) {
      const { line, column } = this.caret();
      const indent = this.lines[line].slice(0, column).match(/^[ \t]*/)[0];
      // Only this old command edits a textarea without emptying the browser's undo.
      if (indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
    }
  }

  attach(parent, { label, height, placeholder, hint, stamp }) {
    Object.assign(this, { hint, stamp });
    if (this.label.textContent !== label) this.label.textContent = label;
    this.area.placeholder = placeholder;
    this.root.style.setProperty("--height", `${height}px`);
    if (this.root.parentNode !== parent) {
      parent.append(this.root);
      this.scroller.scrollTop = this.scrollTop;
    }
    this.tell();
  }

  replace(text) {
    if (this.area.value === text.replace(/\r\n?/g, "\n")) return;
    this.area.value = text;
    this.area.setSelectionRange(0, 0);
    this.scroller.scrollTop = 0;
    this.draw();
  }

  // Only the lines that changed are drawn again. Their marks go, and those below move with their lines.
  draw() {
    const [old, now] = [this.lines, this.area.value.split("\n")];
    let [head, tail] = [0, 0];
    const most = Math.min(old.length, now.length);
    while (head < most && old[head] === now[head]) head++;
    while (tail < most - head && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
    this.lines = now;
    this.marks = this.marks.filter((mark) => mark.line < head || mark.line >= old.length - tail);
    for (const mark of this.marks) if (mark.line >= head) mark.line += now.length - old.length;
    const rows = document.createDocumentFragment();
    for (let line = head; line < now.length - tail; line++) rows.append(this.row(line));
    const changed = new Range();
    changed.setStart(this.layer, head);
    changed.setEnd(this.layer, old.length - tail);
    changed.deleteContents();
    changed.insertNode(rows);
    this.root.style.setProperty("--digits", Math.max(2, String(now.length).length));
  }

  row(line) {
    const text = this.lines[line];
    const marks = this.marks.filter((mark) => mark.line === line);
    const isColoured = this.area.textLength < MAX_COLOURED_TEXT;
    const row = element("div", { className: marks.length ? `marked ${marks[0].tone}` : "" });
    for (const piece of pieces(text, isColoured ? tokensOf(text) : [], marks)) row.append(piece);
    return row;
  }

  // The marks come worst first.
  mark(marks) {
    const wanted = marks.filter((mark) => mark.line < this.lines.length);
    if (JSON.stringify(wanted) !== JSON.stringify(this.marks)) {
      const lines = new Set([...this.marks, ...wanted].map((mark) => mark.line));
      this.marks = structuredClone(wanted);
      for (const line of lines) this.layer.children[line].replaceWith(this.row(line));
    }
    this.area.ariaInvalid = String(wanted.some((mark) => mark.tone === "bad"));
    this.tell();
  }

  caret() {
    const before = this.area.value.slice(0, this.area.selectionStart).split("\n");
    return { line: before.length - 1, column: before.at(-1).length };
  }

  offsetOf(line, column) {
    return this.lines.slice(0, line).reduce((sum, text) => sum + text.length + 1, column);
  }

  goTo(line, column) {
    if (line >= this.lines.length) return;
    const at = this.offsetOf(line, column ?? this.marks.find((mark) => mark.line === line)?.from ?? 0);
    this.area.setSelectionRange(at, at);
    this.area.focus({ preventScroll: true });
    const row = this.layer.children[line];
    this.scroller.scrollTop = row.offsetTop + (row.querySelector(".fault")?.offsetTop ?? 0) - this.scroller.clientHeight / 3;
    this.root.scrollIntoView({ block: "nearest" });
    this.tell();
  }

  // Under the editor: the message for the caret's line, or else how to reach the marks.
  tell() {
    let here = [];
    if (this.marks.length && document.activeElement === this.area) {
      const { line, column } = this.caret();
      const onLine = this.marks.filter((mark) => mark.line === line);
      const atCaret = onLine.filter((mark) => mark.from <= column && column <= mark.to);
      here = atCaret.length ? atCaret : onLine;
    }
    const places = new Set(this.marks.map((mark) => `${mark.line}:${mark.from}`)).size;
    const summary = places ? `${places} underlined. Click ${places > 1 ? "one" : "it"} or press F8 to read why.` : this.hint;
    const text = here.length ? `Line ${here[0].line + 1}: ${here.map((mark) => `${SIGNS[mark.tone]} ${mark.message}`).join("  ·  ")}` : summary;
    if (this.status.textContent !== text) this.status.textContent = text;
    this.status.className = `status ${here.length ? `toned ${here[0].tone}` : ""}`;
  }
}
