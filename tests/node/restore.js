// Reads a JSON list of generated modules, each with calls of its `restore`, and prints what each call gives or throws.
import { readFileSync } from "node:fs";
import ts from "typescript";

function outcome(restore, call) {
  try {
    return { value: restore(...call) };
  } catch (error) {
    // A TypeError or a RangeError would be a fault in the module.
    return error.constructor === Error ? { pointer: error.pointer ?? null } : { crash: String(error) };
  }
}

function run({ source, calls }) {
  const module = {};
  new Function("exports", ts.transpile(source, { target: "es2022", module: "commonjs" }))(module);
  const before = JSON.stringify(calls);
  const outcomes = calls.map((call) => outcome(module.restore, call));
  if (JSON.stringify(calls) !== before) throw new Error("restore changed its arguments");
  return { sent: module.schema ?? module.tools, outcomes };
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(run)));
