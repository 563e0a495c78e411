import type { Cell, Trial } from "../data/types";
import { amount, capitalised, counted, dollars, duration, none, plain } from "../format";
import { Badge, outcomeText } from "../parts/Outcome";

const strengths: Record<string, string> = {
  sealed: "checked from outside",
  guarded: "could be forged",
  container: "as the imported task allows",
};

function factsOf({ record, tokens }: Trial): [string, string, string][] {
  const { seconds, usage, cost, patch, strength } = record;
  return [
    ["Agent's time", duration(seconds.agent), `${duration(seconds.grading)} to grade`],
    [
      "Tokens",
      amount(tokens),
      usage ? `${amount(usage.output)} out, ${counted(usage.calls, "call")}` : "not metered",
    ],
    ["Cost", cost.usd === null ? "unknown" : dollars(cost.usd), cost.basis],
    [
      "Patch",
      patch ? `+${amount(patch.lines_added)} −${amount(patch.lines_removed)}` : none,
      patch ? `in ${counted(patch.files_changed, "file")}` : "",
    ],
    [
      "Strength",
      strength ? capitalised(strength) : none,
      strength ? (strengths[strength] ?? "") : "not graded",
    ],
  ];
}

/** The outcome, why, and what it took. */
export function Summary({ cell, trial }: { cell: Cell; trial?: Trial }) {
  return (
    <div class="card summary">
      <p class="outcome">
        <Badge outcome={cell.outcome}>{outcomeText(cell)}</Badge>
        <span>{plain(trial?.record.detail ?? "")}</span>
      </p>
      {trial && (
        <dl>
          {factsOf(trial).map(([name, value, note]) => (
            <div>
              <dt>{name}</dt>
              <dd>
                <b>{value}</b>
                <small>{note}</small>
              </dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}
