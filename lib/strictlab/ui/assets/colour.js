// One line of JSON, YAML, Python or TypeScript in colour, for the editors and the listings.
const TOKEN =
  /((?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[A-Za-z_$][\w$-]*)(?=\s*:(?!\/)))|("(?:[^"\\]|\\.)*"?|(?<!\w)'(?:[^'\\]|\\.)*')|((?<!\S)(?:\/\/|#).*)|(-?\b\d[\d.]*(?:[eE][-+]?\d+)?\b)|\b(true|false|null|True|False|None)\b/g;
const TOKEN_CLASSES = ["key", "string", "comment", "number", "number"];
const MAX_COLOURED_LINE = 5000;

function tokensOf(line) {
  if (line.length >= MAX_COLOURED_LINE) return [];
  return [...line.matchAll(TOKEN)].map((match) => ({
    from: match.index,
    to: match.index + match[0].length,
    name: TOKEN_CLASSES[match.findIndex((group, index) => index && group) - 1],
  }));
}

// The line's text, cut wherever a token or a mark starts or ends.
function pieces(line, tokens, marks) {
  const cuts = [...new Set([0, line.length, ...[...tokens, ...marks].flatMap((each) => [each.from, each.to])])].sort((a, b) => a - b);
  let next = 0;
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    while (tokens[next]?.to <= start) next++;
    const token = tokens[next]?.from <= start ? tokens[next].name : "";
    const over = marks.filter((mark) => mark.from <= start && start < mark.to);
    const text = line.slice(start, end) || " ";
    if (!token && !over.length) return text;
    return element("span", { className: `${token} ${over.length ? `fault ${over[0].tone}` : ""}`, faults: over }, text);
  });
}
