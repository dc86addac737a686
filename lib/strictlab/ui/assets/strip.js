const visible = (text) => text.replaceAll(" ", "␣").replaceAll("\n", "↵").replaceAll("\t", "⇥");
const percent = (share) => (share < 0.001 ? "<0.1%" : share > 0.999 && share < 1 ? ">99.9%" : `${(100 * share).toFixed(1)}%`);
const bar = (share, label) => element("div", { className: "bar", style: `--share:${100 * share}%` }, label);

// Bytes come as strings with a character a byte. A token may hold only a part of a character.
const decoded = (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
const OPEN_CHARACTER = /(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})$/;

// A token's text, with a split character shown whole and marked with its last byte here, as in 北(2/3).
function label(before, bytes, after) {
  const head = before.match(OPEN_CHARACTER)?.[0] ?? "";
  const open = (head + bytes).match(OPEN_CHARACTER)?.[0] ?? "";
  const whole = decoded((head + bytes).slice(0, head.length + bytes.length - open.length));
  const size = (character) => new TextEncoder().encode(character).length;
  const [first] = whole;
  const text = head && first && first !== "\ufffd" ? whole.replace(first, `${first}(${size(first)}/${size(first)})`) : whole;
  const [last] = decoded(open + after);
  const ending = open ? (last === "\ufffd" ? last : `${last}(${open.length}/${size(last)})`) : "";
  return (text + ending).replace(/\ufffd+/g, "(part of a character)");
}

// Gives the text of any token that could stand at a step.
function labeller(steps, index) {
  const joined = (from, to) => steps.slice(Math.max(from, 0), to).map((step) => step.bytes).join("");
  const [before, after] = [joined(index - 3, index), joined(index + 1, index + 4)];
  return (text, bytes) => (/[\x80-\xff]/.test(bytes) ? label(before, bytes, bytes === steps[index].bytes ? after : "") : text);
}

function explanation(step, textOf, changes) {
  const [text, , , , bytes] = step.candidates.find((candidate) => candidate[4] === step.refused) ?? step.candidates[0];
  const causes = [...new Set(changes.map(([, , cause]) => cause))];
  const refusal = step.refusal ? ["The mask refused ", element("code", {}, visible(textOf(text, bytes))), ". "] : [];
  return element("p", {}, refusal, causes.join(" ") || step.refusal, " ", element("strong", {}, changes.map(([, what]) => what).join(" ")));
}

function candidatesTable(step, textOf, force, isForced) {
  const rows = step.candidates.map(([text, before, after, allowed, bytes]) =>
    element(
      "tr",
      { className: allowed ? "" : "masked" },
      element("td", {}, element("code", {}, visible(textOf(text, bytes)))),
      element("td", {}, bar(before, percent(before))),
      element("td", {}, allowed ? bar(after, percent(after)) : "0 (masked)"),
      element(
        "td",
        {},
        bytes === step.bytes ? (isForced ? "✓ forced" : "✓ taken") : allowed && force !== null && element("button", { onclick: () => force(bytes), ariaLabel: `Force ${textOf(text, bytes)}` }, "Force"),
      ),
    ),
  );
  const head = ["Token", "Wanted", "After mask", ""].map((title) => element("th", {}, title));
  return element("table", {}, element("tr", {}, head), rows);
}

function player(data, setTriggerValue) {
  const { steps, changes = [] } = data;
  let index = 0;
  let timer = null;
  const strip = element("div", { className: "strip", tabIndex: 0, role: "group", ariaLabel: "Tokens. Arrow keys step, and space plays." });
  const summary = element("div", { ariaLive: "polite" });
  const detail = element("div", {});
  const slider = element("input", { type: "range", min: 0, ariaLabel: "Step", oninput: () => go(Number(slider.value)) });
  const play = element("button", { onclick: toggle }, "Play");

  function go(wanted, dimsLater = true) {
    slider.value = index = Math.max(0, Math.min(wanted, steps.length - 1));
    [...strip.children].forEach((token, position) => {
      token.classList.toggle("current", position === index);
      token.classList.toggle("later", dimsLater && position > index);
    });
    const step = steps[index];
    if (!step) return summary.replaceChildren("No token was written.");
    strip.scrollTop = strip.children[index].offsetTop - strip.clientHeight / 2;
    const force = (bytes) => setTriggerValue("forced", [...steps.slice(0, index).map((each) => each.bytes), bytes]);
    const removed = step.removed ? percent(step.removed) : "none";
    const textOf = labeller(steps, index);
    summary.replaceChildren(
      element("p", {}, element("b", {}, `Step ${index + 1} of ${steps.length}. `), `The mask allowed ${step.allowed.toLocaleString("en")} tokens and removed ${removed} of the probability.`),
      explanation(step, textOf, changes.filter(([at]) => at === index)),
    );
    detail.replaceChildren(candidatesTable(step, textOf, data.is_fixed ? null : force, index === data.forced - 1));
  }

  function toggle() {
    const last = steps.length - 1;
    if (timer) {
      timer = clearInterval(timer);
    } else {
      if (index === last) go(0);
      timer = setInterval(() => (index < last && strip.isConnected ? go(index + 1) : toggle()), 450);
    }
    play.textContent = timer ? "Pause" : "Play";
  }

  function load() {
    slider.max = steps.length - 1;
    strip.replaceChildren(
      ...steps.map((step, position) =>
        element("span", { className: step.refusal ? "token refused" : "token", style: `--removed:${step.removed.toFixed(3)}`, onclick: () => go(position) }, visible(labeller(steps, position)(step.text, step.bytes))),
      ),
    );
    // Open on the forced token, the cause of the first change, or the first refusal that is about more than layout.
    const telling = changes.find(([at]) => at !== null)?.[0] ?? steps.findIndex((step) => step.telling);
    go(data.forced ? data.forced - 1 : telling, false);
  }

  strip.onkeydown = (event) => {
    const moves = { ArrowLeft: () => go(index - 1), ArrowRight: () => go(index + 1), Home: () => go(0), End: () => go(Infinity), " ": toggle };
    if (moves[event.key]) {
      event.preventDefault();
      moves[event.key]();
    }
  };
  const controls = element(
    "div",
    { className: "controls" },
    element("button", { onclick: () => go(index - 1), ariaLabel: "Previous token" }, "‹"),
    play,
    element("button", { onclick: () => go(index + 1), ariaLabel: "Next token" }, "›"),
    slider,
    data.forced > 0 && element("button", { onclick: () => setTriggerValue("forced", []) }, "Stop forcing"),
  );
  load();
  // The buttons beside the changes are outside this component.
  function follow(event) {
    if (!strip.isConnected) return document.removeEventListener("click", follow);
    const button = event.target.closest?.("button[data-step]");
    if (!button) return;
    go(Number(button.dataset.step), false);
    strip.focus();
  }
  if (changes.length) document.addEventListener("click", follow);
  return element("div", { className: "player" }, element("div", { className: "halves" }, element("div", { className: "player" }, controls, strip, summary), detail));
}

export default function ({ data, parentElement, setTriggerValue }) {
  mountOnce(parentElement, data, () => player(data, setTriggerValue));
}
