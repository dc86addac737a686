// Reads a JSON list of this project's own test cases, runs each, and prints Zod's export of its constant `S`.
import { readFileSync } from "node:fs";
import ts from "typescript";
import { z } from "zod";

function closePlainObjects({ zodSchema, jsonSchema }) {
  if (zodSchema._zod.def.type === "object" && !jsonSchema.$ref) jsonSchema.additionalProperties ??= false;
}

function exported(source) {
  const code = ts.transpile(source, { target: ts.ScriptTarget.ESNext });
  try {
    const schema = new Function("z", `${code}; return S;`)(z);
    return z.toJSONSchema(schema, { io: "input", override: closePlainObjects });
  } catch (error) {
    return error.message;
  }
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(exported)));
