// A file to read, copy or download. Streamlit's code block would first load 1.5 MB of script.
const MAX_COLOURED_LISTING = 20000;
const DIFF_CLASSES = { "+": "added", "-": "removed" };

function coloured(text, isDiff) {
  if (text.length > MAX_COLOURED_LISTING) return text;
  return text.split(/(?<=\n)/).flatMap((line) => (isDiff ? element("span", { className: DIFF_CLASSES[line[0]] ?? "" }, line) : pieces(line, tokensOf(line), [])));
}

// The newer clipboard API is missing on a plain HTTP address, which is what a workshop's server often has.
function copy(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function listing({ name, text }) {
  const copier = element("button", { ariaLive: "polite" }, "Copy");
  copier.onclick = () => (copier.textContent = copy(text) ? "✓ Copied" : "Not copied");
  copier.onblur = () => (copier.textContent = "Copy");
  const controls = element("div", { className: "controls" }, copier, element("button", { onclick: () => download(name, text) }, "Download"));
  const code = element("pre", { tabIndex: 0, role: "group", ariaLabel: name }, coloured(text, name.endsWith(".diff")));
  return element("div", { className: "player listing" }, controls, code);
}

export default function ({ data, parentElement }) {
  mountOnce(parentElement, data, () => listing(data));
}
