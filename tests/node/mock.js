// Runs compiled programs against a mock fetch, and prints what each one sent, logged and threw.
// Reads a JSON list of { file, answer } or { file, calls }. Nothing leaves this process.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const REPLIES = {
  "api.openai.com": ({ answer, calls }) => ({
    id: "r",
    created_at: 1,
    model: "m",
    usage: { input_tokens: 1, output_tokens: 1 },
    output: calls?.map(([name, input], n) => ({
      type: "function_call",
      id: `f${n}`,
      call_id: `c${n}`,
      name,
      arguments: JSON.stringify(input),
    })) ?? [
      {
        type: "message",
        id: "m",
        role: "assistant",
        content: [{ type: "output_text", text: JSON.stringify(answer), annotations: [] }],
      },
    ],
  }),
  "api.anthropic.com": ({ answer, calls }) => ({
    type: "message",
    usage: { input_tokens: 1, output_tokens: 1 },
    stop_reason: calls ? "tool_use" : "end_turn",
    content: calls?.map(([name, input], n) => ({ type: "tool_use", id: `c${n}`, name, input })) ?? [
      { type: "text", text: JSON.stringify(answer) },
    ],
  }),
  "generativelanguage.googleapis.com": ({ answer, calls }) => {
    const parts = calls?.map(([name, args]) => ({ functionCall: { name, args } })) ?? [{ text: JSON.stringify(answer) }];
    return { candidates: [{ finishReason: "STOP", content: { role: "model", parts } }] };
  },
};

process.env = { OPENAI_API_KEY: "mock", ANTHROPIC_API_KEY: "mock", GOOGLE_GENERATIVE_AI_API_KEY: "mock" };
const results = [];
for (const job of JSON.parse(readFileSync(0, "utf8"))) {
  const result = { logged: [], warnings: [] };
  globalThis.fetch = async (url, { body }) => {
    result.body = JSON.parse(body);
    return Response.json(REPLIES[new URL(url).host](job));
  };
  globalThis.AI_SDK_LOG_WARNINGS = ({ warnings }) => result.warnings.push(...warnings);
  console.log = (...values) => result.logged.push(values);
  await import(`${pathToFileURL(job.file)}?${results.length}`).catch((error) => (result.error = String(error)));
  results.push(result);
}
process.stdout.write(JSON.stringify(results));
