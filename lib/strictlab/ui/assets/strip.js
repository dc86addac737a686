const visible = (text) => text.replaceAll(" ", "␣").replaceAll("\n", "↵").replaceAll("\t", "⇥");
const percent = (share) => (share < 0.001 ? "<0.1%" : share > 0.999 && share < 1 ? ">99.9%" : `${(100 * share).toFixed(1)}%`);
const bar = (share, label) => element("div", { className: "bar", style: `--share:${100 * share}%` }, label);

function candidatesTable(step, force) {
  const rows = step.candidates.map(([text, before, after, allowed, bytes]) =>
    element(
      "tr",
      { className: allowed ? "" : "masked" },
      element("td", {}, element("code", {}, visible(text))),
      element("td", {}, bar(before, percent(before))),
      element("td", {}, allowed ? bar(after, percent(after)) : "0 (masked)"),
      element(
        "td",
        {},
        bytes === step.bytes ? "✓ taken" : allowed && force !== null && element("button", { onclick: () => force(bytes), ariaLabel: `Force ${text}` }, "Force"),
      ),
    ),
  );
  const head = ["Token", "Before the mask", "After", ""].map((title) => element("th", {}, title));
  return element("table", {}, element("tr", {}, head), rows);
}

function player(data, setTriggerValue) {
  let lane = "strict";
  let index = 0;
  let timer = null;
  const strip = element("div", { className: "strip", tabIndex: 0, role: "group", ariaLabel: "Tokens. Arrow keys step, and space plays." });
  const detail = element("div", { ariaLive: "polite" });
  const slider = element("input", { type: "range", min: 0, ariaLabel: "Step", oninput: () => go(Number(slider.value)) });
  const play = element("button", { onclick: toggle }, "Play");

  function go(wanted, dimsLater = true) {
    const steps = data.strips[lane];
    slider.value = index = Math.max(0, Math.min(wanted, steps.length - 1));
    [...strip.children].forEach((token, position) => {
      token.classList.toggle("current", position === index);
      token.classList.toggle("later", dimsLater && position > index);
    });
    const step = steps[index];
    if (!step) return detail.replaceChildren("No token was written.");
    strip.scrollTop = strip.children[index].offsetTop - strip.clientHeight / 2;
    const force = (bytes) => setTriggerValue("forced", [...steps.slice(0, index).map((each) => each.bytes), bytes]);
    const removed = step.removed ? percent(step.removed) : "none";
    detail.replaceChildren(
      element("p", {}, element("b", {}, `Step ${index + 1} of ${steps.length}. `), `The mask allowed ${step.allowed.toLocaleString("en")} tokens and removed ${removed} of the probability.`),
      element("p", {}, step.refusal ? `The favourite was refused. ${step.refusal}` : "The favourite was allowed."),
      candidatesTable(step, lane === "strict" ? force : null),
    );
  }

  function toggle() {
    const last = data.strips[lane].length - 1;
    if (timer) {
      timer = clearInterval(timer);
    } else {
      if (index === last) go(0);
      timer = setInterval(() => (index < last && strip.isConnected ? go(index + 1) : toggle()), 450);
    }
    play.textContent = timer ? "Pause" : "Play";
  }

  function load() {
    const steps = data.strips[lane];
    slider.max = steps.length - 1;
    strip.replaceChildren(
      ...steps.map((step, position) =>
        element("span", { className: step.refusal ? "token refused" : "token", style: `--removed:${step.removed.toFixed(3)}`, onclick: () => go(position) }, visible(step.text)),
      ),
    );
    // Open on the forced token, or else on the first refusal that is about more than whitespace.
    const telling = steps.findIndex((step) => step.refusal && !step.refusal.includes("whitespace"));
    go(lane === "strict" && data.forced ? data.forced - 1 : telling, false);
  }

  strip.onkeydown = (event) => {
    const moves = { ArrowLeft: () => go(index - 1), ArrowRight: () => go(index + 1), Home: () => go(0), End: () => go(Infinity), " ": toggle };
    if (moves[event.key]) {
      event.preventDefault();
      moves[event.key]();
    }
  };
  const lanes = element(
    "select",
    { ariaLabel: "Lane", onchange: () => ((lane = lanes.value), load()) },
    Object.keys(data.strips).map((name) => element("option", { selected: name === lane }, name)),
  );
  const controls = element(
    "div",
    { className: "controls" },
    lanes,
    element("button", { onclick: () => go(index - 1), ariaLabel: "Previous token" }, "‹"),
    play,
    element("button", { onclick: () => go(index + 1), ariaLabel: "Next token" }, "›"),
    slider,
    data.forced > 0 && element("button", { onclick: () => setTriggerValue("forced", []) }, "Stop forcing"),
  );
  const legend = element("div", { className: "muted" }, "The more orange a token, the more probability the mask removed. An underline marks a refused favourite.");
  load();
  return element("div", { className: "player" }, element("div", { className: "halves" }, element("div", { className: "player" }, controls, strip, legend), detail));
}

export default function ({ data, parentElement, setTriggerValue }) {
  mountOnce(parentElement, data, () => player(data, setTriggerValue));
}
