import { amount, capitalised, dollars, duration, plain } from "../format";
import type { Step, ToolUse } from "./steps";

export const speakerOf = ({ source }: Step) => (source === "user" ? "Prompt" : capitalised(source));

export function clock(seconds: number | null): string {
  if (seconds === null) return "";
  const whole = Math.max(0, Math.round(seconds));
  return `${Math.floor(whole / 60)}:${`${whole % 60}`.padStart(2, "0")}`;
}

function Tool({ tool }: { tool: ToolUse }) {
  return (
    <div class="tool">
      {tool.inputs.length === 0 && <small>{plain(tool.name)}</small>}
      {tool.inputs.map(([key, value]) => (
        <>
          <small>
            <b>{plain(tool.name)}</b> · {plain(key)}
          </small>
          <pre class="bounded input" tabIndex={0}>
            {plain(value)}
          </pre>
        </>
      ))}
      {tool.results.map(({ text, failed }) => (
        <>
          <small class={failed ? "flagged" : undefined}>
            {failed ? "Result: an error" : "Result"}
          </small>
          <pre class="bounded" tabIndex={0}>
            {plain(text) || "(nothing)"}
          </pre>
        </>
      ))}
    </div>
  );
}

export function StepDetail({ step }: { step: Step }) {
  const facts = [
    step.at !== null && `at ${clock(step.at)}`,
    step.seconds !== null && `model ${duration(step.seconds)}`,
    step.promptTokens !== null && `${amount(step.promptTokens)} tokens in`,
    step.outputTokens !== null && `${amount(step.outputTokens)} out`,
    step.usd !== null && dollars(step.usd),
    (step.conversation ?? 1) > 1 && `conversation ${step.conversation}`,
  ];
  return (
    <section class="card panel step" aria-label={`Step ${step.number}`}>
      <header>
        <h2>
          {step.number}. {speakerOf(step)}
        </h2>
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </header>
      {step.reasoning && (
        <p class="said reasoning">
          <small>Reasoning</small>
          {plain(step.reasoning)}
        </p>
      )}
      {step.message && <p class="said">{plain(step.message)}</p>}
      {step.tools.map((tool) => (
        <Tool tool={tool} />
      ))}
    </section>
  );
}
