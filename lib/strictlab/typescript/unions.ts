// codec/unions.py and schema/outlines.py.

/** The keys that can hold only listed values. */
type Tags = Record<string, unknown[]>;

type Outline = { kind: string; tags?: Tags; values?: unknown[]; required?: string[]; allowed?: string[] };

type Branch = { is: Outline[]; step?: Step; check?: Step; names?: string[] };

type Outcome = { value?: unknown; fault?: { below: string; reason: string } };

function tagged(tags: Tags, step: Step): Step {
  return (wire, at) => (isObject(wire) && hasTags(wire, tags) ? step(wire, at) : fail(at, "This fits no branch."));
}

function union(branches: Branch[]): Step {
  return (wire, at) => {
    const branch = branches.find((each) => resembles(each, wire)) ?? fail(at, "This fits no branch.");
    return branch.step ? branch.step(wire, at) : wire;
  };
}

/** Objects that their first key tells apart. Only a value that lacks that key resembles several. */
function discriminated(key: string, branches: Branch[]): Step {
  return (wire, at) => {
    const found = branches.filter((each) => resembles(each, wire));
    const value = union(found)(wire, at);
    if (found.length === 1 || !found.some((each) => each.step)) return value;
    const stray = Object.keys(value as {}).find((name) => found[0]?.names?.includes(name) === false);
    return fail(stray === undefined ? at : child(at, stray), `The key ${JSON.stringify(key)} is missing.`);
  };
}

/** Where a value could belong to several branches, a reading counts only if it passes its branch's check. */
function closest(branches: Branch[]): Step {
  return (wire, at) => {
    const matching = branches.filter((each) => each.is.some((outline) => matches(outline, wire)));
    const found = matching.length > 0 ? matching : branches.filter((each) => resembles(each, wire));
    const isUnsure = found.length > 1 && found.some((each) => each.step);
    const readings = found.map(({ step = same, check = same }) => {
      const reading = attempt(step, wire);
      const fault = reading.fault ?? (isUnsure ? attempt(check, reading.value).fault : undefined);
      return { value: reading.value, fault };
    });
    const [first, ...others] = readings.filter((each) => !each.fault);
    if (!first) fail(at + (readings[0]?.fault?.below ?? ""), readings[0]?.fault?.reason ?? "This fits no branch.");
    if (others.some((each) => !isEqual(each.value, first.value))) {
      fail(at, "This fits several branches, which read it differently.");
    }
    return first.value;
  };
}

let outcomes: Map<Step, Map<unknown, Outcome>> | undefined;

/** Outcomes are kept until the outermost attempt ends, or nested unions would take exponential time. */
function attempt(step: Step, value: unknown): Outcome {
  const outer = outcomes;
  outcomes ??= new Map();
  const known = outcomes.get(step) ?? new Map<unknown, Outcome>();
  outcomes.set(step, known);
  let outcome = known.get(value);
  try {
    outcome ??= { value: step(value, "") };
  } catch (error) {
    const { pointer, reason } = error as { pointer?: string; reason: string };
    if (pointer === undefined) throw error;
    outcome = { fault: { below: pointer, reason } };
  } finally {
    outcomes = outer;
  }
  if (typeof value === "object") known.set(value, outcome);
  return outcome;
}

function matches({ kind, tags = {}, values, required = [], allowed }: Outline, wire: unknown): boolean {
  if (kindOf(wire) !== kind) return false;
  if (!isObject(wire)) return !values || values.includes(wire);
  const keys = Object.keys(wire);
  const hasOnlyAllowed = !allowed || keys.every((key) => allowed.includes(key));
  return hasOnlyAllowed && required.every((key) => keys.includes(key)) && hasTags(wire, tags);
}

function resembles(branch: Branch, wire: unknown): boolean {
  return branch.is.some(({ kind, tags = {} }) => kindOf(wire) === kind && (!isObject(wire) || hasTags(wire, tags)));
}

function hasTags(wire: Record<string, unknown>, tags: Tags): boolean {
  return Object.entries(tags).every(([key, values]) => !has(wire, key) || values.includes(wire[key]));
}

function has(value: Record<string, unknown>, key: string): boolean {
  return Object.prototype.hasOwnProperty.call(value, key);
}

function isEqual(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (Array.isArray(one) && Array.isArray(other)) {
    return one.length === other.length && one.every((item, index) => isEqual(item, other[index]));
  }
  if (!isObject(one) || !isObject(other)) return false;
  const keys = Object.keys(one);
  const isShared = (key: string) => has(other, key) && isEqual(one[key], other[key]);
  return keys.length === Object.keys(other).length && keys.every(isShared);
}
