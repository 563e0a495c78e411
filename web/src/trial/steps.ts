// Reads a trajectory in ATIF. An agent shapes it, so no field's type is taken on trust.

export interface ToolResult {
  text: string;
  failed: boolean;
}

export interface ToolUse {
  name: string;
  inputs: [string, string][];
  results: ToolResult[];
}

export interface Step {
  number: number;
  source: string;
  /** Seconds since the first step. */
  at: number | null;
  seconds: number | null;
  conversation: number | null;
  message: string;
  reasoning: string;
  tools: ToolUse[];
  promptTokens: number | null;
  outputTokens: number | null;
  usd: number | null;
}

type Fields = Record<string, unknown>;

const fields = (it: unknown): Fields =>
  typeof it === "object" && it !== null ? (it as Fields) : {};
const list = (it: unknown) => (Array.isArray(it) ? it.map(fields) : []);
const figure = (it: unknown) => (typeof it === "number" && Number.isFinite(it) ? it : null);

function text(it: unknown): string {
  if (it === undefined || it === null) return "";
  return typeof it === "string" ? it : JSON.stringify(it, null, 2);
}

function toolsOf(step: Fields): ToolUse[] {
  const calls = list(step.tool_calls);
  const observed = list(fields(step.observation).results);
  const resultsWhere = (wanted: (id: unknown) => boolean) =>
    observed
      .filter((it) => wanted(it.source_call_id))
      .map((it) => ({ text: text(it.content), failed: fields(it.extra).is_error === true }));
  const uses = calls.map((call) => ({
    name: text(call.function_name),
    inputs: Object.entries(fields(call.arguments)).map(([key, it]): [string, string] => [
      key,
      text(it),
    ]),
    results: resultsWhere((id) => id === call.tool_call_id),
  }));
  const strays = resultsWhere((id) => !calls.some((call) => call.tool_call_id === id));
  return strays.length > 0 ? [...uses, { name: "result", inputs: [], results: strays }] : uses;
}

export function readSteps(trajectory: unknown): Step[] {
  const steps = list(fields(trajectory).steps);
  const start = Date.parse(text(steps[0]?.timestamp));
  return steps.map((step, i) => {
    const [extra, metrics] = [fields(step.extra), fields(step.metrics)];
    return {
      number: i + 1,
      source: extra.intervention ? "intervention" : text(step.source),
      at: figure((Date.parse(text(step.timestamp)) - start) / 1000),
      seconds: figure(extra.seconds),
      conversation: figure(extra.conversation),
      message: text(step.message),
      reasoning: text(step.reasoning_content),
      tools: toolsOf(step),
      promptTokens: figure(metrics.prompt_tokens),
      outputTokens: figure(metrics.completion_tokens),
      usd: figure(metrics.cost_usd),
    };
  });
}

export const notesOf = (trajectory: unknown) => text(fields(trajectory).notes);

/** One line that says what the step did. */
export function gistOf({ tools: [tool], message }: Step): string {
  const input = tool?.inputs.find(([key]) => /command|cmd|path/.test(key)) ?? tool?.inputs[0];
  return (tool ? (input?.[1] ?? "") : message).trimStart().slice(0, 120).split("\n")[0] ?? "";
}
