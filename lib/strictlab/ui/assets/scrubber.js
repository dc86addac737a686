function scrubber({ text, fields }) {
  // The server counts characters, and JavaScript strings count UTF-16 units.
  const characters = [...text];
  const shown = element("div", { className: "text" });
  const list = element("div", { className: "fields" });
  const total = element("span", { className: "muted" });
  const slider = element("input", { type: "range", min: 0, max: characters.length, ariaLabel: "Characters received", oninput: draw });

  function draw() {
    const received = Number(slider.value);
    const later = element("span", { className: "later" }, characters.slice(received).join(""));
    shown.replaceChildren(characters.slice(0, received).join(""), later);
    const begun = fields.filter(([, start]) => start < received).slice(-200);
    const rows = begun.map(([pointer, , final]) =>
      element("div", {}, final <= received ? "✓ final " : "… may still change ", element("code", {}, pointer || "(root)")),
    );
    list.replaceChildren(...rows);
    total.textContent = `${received} of ${characters.length} characters`;
  }

  slider.value = Math.ceil(characters.length * 0.6);
  draw();
  return element("div", { className: "player" }, element("div", { className: "controls" }, slider, total), element("div", { className: "halves" }, shown, list));
}

export default function ({ data, parentElement }) {
  mountOnce(parentElement, data, () => scrubber(data));
}
