// The wires of codec/, for restoring. A module gets only the declarations that it needs: see helpers.py.

type Step = (wire: unknown, at: string) => unknown;

function withoutNulls(keys: string[]): Step {
  return (wire, at) => {
    if (!isObject(wire)) fail(at, "Expected an object.");
    return Object.fromEntries(Object.entries(wire).filter(([key, item]) => item !== null || !keys.includes(key)));
  };
}

/** A key whose step gives undefined is absent. */
function object(steps: Record<string, Step>, others: Step = same): Step {
  const byKey = new Map(Object.entries(steps));
  return (wire, at) => {
    if (!isObject(wire)) fail(at, "Expected an object.");
    const pairs = Object.entries(wire).map(([key, item]) => [key, (byKey.get(key) ?? others)(item, child(at, key))]);
    return Object.fromEntries(pairs.filter(([, item]) => item !== undefined));
  };
}

/** An object in which some keys stand for other names. One that stands for null holds the further keys. */
function renamed(names: Record<string, string | null>, steps: Record<string, Step>, others: Step = same): Step {
  const nameOf = new Map(Object.entries(names));
  const byKey = new Map(Object.entries(steps));
  return (wire, at) => {
    if (!isObject(wire)) fail(at, "Expected an object.");
    const value = new Map<string, unknown>();
    for (const [key, item] of Object.entries(wire)) {
      const restored = (byKey.get(key) ?? others)(item, child(at, key));
      if (restored === undefined) continue;
      const name = nameOf.get(key);
      const pairs: [string, unknown][] = name === null ? Object.entries(restored as {}) : [[name ?? key, restored]];
      for (const [ownName, part] of pairs) {
        if (value.has(ownName)) fail(child(at, key), "This repeats a key of the same object.");
        value.set(ownName, part);
      }
    }
    return Object.fromEntries(value);
  };
}

function optional(step: Step = same): Step {
  return (wire, at) => (wire === null ? undefined : step(wire, at));
}

function nullable(step: Step): Step {
  return (wire, at) => (wire === null ? null : step(wire, at));
}

function array(step: Step, first: Step[] = []): Step {
  return (wire, at) => {
    if (!Array.isArray(wire)) fail(at, "Expected an array.");
    return wire.map((item, index) => (first[index] ?? step)(item, `${at}/${index}`));
  };
}

/** A map that travels as a list of entries. */
function map(step: Step = same): Step {
  return (wire, at) => {
    const value = new Map<string, unknown>();
    (array(step)(wire, at) as unknown[]).forEach((entry, index) => {
      if (!isObject(entry) || Object.keys(entry).sort().join() !== "key,value" || typeof entry["key"] !== "string") {
        fail(`${at}/${index}`, "Expected an entry with exactly a string key and a value.");
      }
      if (value.has(entry["key"])) fail(`${at}/${index}/key`, "This repeats a key of the same map.");
      value.set(entry["key"], entry["value"]);
    });
    return Object.fromEntries(value);
  };
}

/** A tuple that travels as an object, with a key for each position. */
function tuple(keys: string[], step: Step): Step {
  return (wire, at) => {
    const { more_items: more = [], ...filled } = step(wire, at) as Record<string, unknown>;
    const present = Object.keys(filled);
    if (!Array.isArray(more) || present.some((key) => !keys.includes(key))) {
      fail(at, "Expected only the positions of the tuple.");
    }
    const due = more.length > 0 ? keys : keys.slice(0, present.length);
    const gap = due.find((key) => !present.includes(key));
    if (gap) fail(`${at}/${gap}`, "This position is empty, but a later one is not.");
    return due.map((key) => filled[key]).concat(more);
  };
}

function noneOrOne(step: Step = same): Step {
  return (wire, at) => (Array.isArray(wire) && wire.length === 0 ? undefined : exactlyOne(step)(wire, at));
}

function exactlyOne(step: Step = same): Step {
  return (wire, at) => {
    if (!Array.isArray(wire) || wire.length !== 1) fail(at, "Expected a list that holds one value.");
    return step(wire[0], `${at}/0`);
  };
}

function under(key: string, step: Step = same): Step {
  return (wire, at) => {
    if (!isObject(wire) || Object.keys(wire).length !== 1 || Object.keys(wire)[0] !== key) {
      fail(at, `Expected ${JSON.stringify(key)} as the only key.`);
    }
    return step(wire[key], child(at, key));
  };
}

function aliases(values: Record<string, unknown>): Step {
  const texts = new Map<unknown, string>(Object.entries(values).map(([key, value]) => [key, JSON.stringify(value)]));
  return (wire, at) => JSON.parse(texts.get(wire) ?? fail(at, "Expected one of the listed values."));
}

function jsonText(kinds: string[]): Step {
  return (wire, at) => {
    if (typeof wire !== "string") fail(at, "Expected JSON text in a string.");
    const value = parse(wire, (reason) => fail(at, `The string must hold JSON text. ${reason}`));
    return kinds.includes(kindOf(value)) ? value : fail(at, `Expected JSON text of the type ${kinds.join(" or ")}.`);
  };
}

/** JSON.parse alone takes repeated keys, any depth and half characters, and turns 1e999 into Infinity. */
function parse(text: string, refuse: (reason: string) => never): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    refuse("The syntax is not valid.");
  }
  const halfCharacter = new RegExp("\\p{Surrogate}", "u");
  const tokens = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[[\]{}]|\d[\d.eE+-]*/g;
  const open: Set<string>[] = [];
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token, quoted, colon] = match;
    if (quoted) {
      const content: string = JSON.parse(quoted);
      if (halfCharacter.test(quoted) || halfCharacter.test(content)) refuse("It has half of a surrogate pair.");
      const keys = colon ? open[open.length - 1] : undefined;
      if (keys?.has(content)) refuse("A key appears twice in one object.");
      keys?.add(content);
    } else if (token === "[" || token === "{") {
      if (open.push(new Set()) > MAX_DEPTH) refuse(`Nesting is over the limit of ${MAX_DEPTH} levels.`);
    } else if (token === "]" || token === "}") {
      open.pop();
    } else if (!Number.isFinite(Number(token))) {
      refuse("A number is too large for JavaScript.");
    }
  }
  return value;
}

function parseArguments(input: unknown): unknown {
  if (typeof input !== "string") return input;
  return parse(input || "{}", (reason) => {
    throw new Error(`The arguments are not JSON. ${reason}`);
  });
}

function same(wire: unknown): unknown {
  return wire;
}

function kindOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function child(at: string, key: string): string {
  return `${at}/${key.replace(/~/g, "~0").replace(/\//g, "~1")}`;
}

function fail(pointer: string, reason: string): never {
  throw Object.assign(new Error(`At ${pointer || "the root"}: ${reason}`), { pointer, reason });
}
