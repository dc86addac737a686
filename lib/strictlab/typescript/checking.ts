// What a strict `encode` of codec/ refuses. Only a union whose branches look alike needs these.

type Size = { minItems?: number; maxItems?: number };

function checkKind(kinds: string[]): Step {
  return (value, at) => kinds.includes(kindOf(value)) || fail(at, `Expected the type ${kinds.join(" or ")}.`);
}

function checkListed(values: unknown[]): Step {
  return (value, at) => values.some((each) => isEqual(each, value)) || fail(at, "Expected one of the listed values.");
}

function checkNumber(bounds: Record<string, number>): Step {
  const { minimum = -Infinity, maximum = Infinity, multipleOf } = bounds;
  const { exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = bounds;
  const isInRange = (n: number) => n >= minimum && n <= maximum && n > exclusiveMinimum && n < exclusiveMaximum;
  // Without rounding, 0.3 would be no multiple of 0.1.
  const isMultiple = (n: number) => !multipleOf || Number.isInteger(Number((n / multipleOf).toPrecision(15)));
  return (value, at) => {
    const isFine = typeof value === "number" && isInRange(value) && isMultiple(value);
    return isFine || fail(at, `Expected a number with ${JSON.stringify(bounds)}.`);
  };
}

function checkInteger(step: Step = same): Step {
  return (value, at) => (Number.isInteger(value) ? step(value, at) : fail(at, "Expected an integer."));
}

function checkString(bounds: { minLength?: number; maxLength?: number; pattern?: string }): Step {
  const { minLength = 0, maxLength = Infinity, pattern = "" } = bounds;
  const isFine = (text: string) => {
    const { length } = Array.from(text);
    return length >= minLength && length <= maxLength && compile(pattern).test(text);
  };
  return (value, at) =>
    (typeof value === "string" && isFine(value)) || fail(at, `Expected a string with ${JSON.stringify(bounds)}.`);
}

/** Unicode mode refuses needless escapes, which many patterns have. */
function compile(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "u");
  } catch {
    return new RegExp(pattern);
  }
}

function checkSize(length: number, size: Size, at: string): void {
  const { minItems = 0, maxItems = Infinity } = size;
  if (length < minItems || length > maxItems) fail(at, `Expected a length within ${JSON.stringify(size)}.`);
}

function checkArray(size: Size, step: Step): Step {
  return (value, at) => {
    if (Array.isArray(value)) checkSize(value.length, size, at);
    return step(value, at);
  };
}

function checkMap(size: Size, checkKey: Step, checkValue: Step): Step {
  return (value, at) => {
    if (!isObject(value)) fail(at, "Expected an object.");
    checkSize(Object.keys(value).length, size, at);
    for (const [key, item] of Object.entries(value)) {
      checkKey(key, child(at, key));
      checkValue(item, child(at, key));
    }
  };
}

/** `rest` checks all the further keys as one value. Without it, there may be none. */
function checkObject(members: [name: string, check: Step, isRequired?: true][], rest?: Step): Step {
  const names = new Set(members.map(([name]) => name));
  return (value, at) => {
    if (!isObject(value)) fail(at, "Expected an object.");
    const further = Object.entries(value).filter(([key]) => !names.has(key));
    if (further[0] && !rest) fail(child(at, further[0][0]), "The schema has no place for this key.");
    for (const [name, check, isRequired] of members) {
      if (has(value, name)) check(value[name], child(at, name));
      else if (isRequired) fail(at, `The key ${JSON.stringify(name)} is missing.`);
    }
    rest?.(Object.fromEntries(further), at);
  };
}

function checkTuple(fewest: number, positions: Step[], rest?: Step): Step {
  return (value, at) => {
    if (!Array.isArray(value)) fail(at, "Expected an array.");
    if (value.length > positions.length && !rest) fail(at, "The tuple is too long.");
    positions.slice(0, value.length).forEach((check, index) => {
      const { fault } = attempt(check, value[index]);
      if (fault) fail(`${at}/${index}`, fault.reason);
    });
    if (value.length < fewest) fail(at, "The tuple is too short.");
    const fault = rest && attempt(rest, value.slice(positions.length)).fault;
    if (fault) fail(at, fault.reason);
  };
}

/** If no branch fits, the one that was meant resembles the value, and got furthest into it. */
function checkUnion(branches: Branch[]): Step {
  return (value, at) => {
    const faults = [];
    for (const branch of branches) {
      const { fault } = attempt(branch.check ?? same, value);
      if (!fault) return;
      faults.push({ ...fault, isMeant: Number(resembles(branch, value)), depth: fault.below.split("/").length });
    }
    const [meant] = faults.sort((one, other) => other.isMeant - one.isMeant || other.depth - one.depth);
    if (meant) fail(at + meant.below, meant.reason);
  };
}
