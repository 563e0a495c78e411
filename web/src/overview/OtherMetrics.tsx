import type { Agent } from "../data/report";
import { amount, cost, duration, percent } from "../format";
import { Section } from "../parts/Section";
import { ByAgent } from "./ByAgent";

const metrics: Record<string, (agent: Agent) => string> = {
  "Completion rate": (it) => percent(it.completion_rate),
  "Incomplete, with a patch": (it) => amount(it.incomplete_with_patch),
  "Valid test rate": (it) => percent(it.valid_test_rate),
  "Mutation score": (it) => percent(it.mutation_score),
  "Regressed tests": (it) => amount(it.regressions.tests),
  "Defects from reviews": (it) => amount(it.regressions.defects),
  Interventions: (it) => amount(it.interventions.count),
  "Agent's time, in all": (it) => duration(it.seconds.agent),
  "Set-up, in all": (it) => duration(it.seconds.setup),
  "Grading, in all": (it) => duration(it.seconds.grading),
  "Cost per attempted": (it) => cost(it.cost, it.cost_per_attempted),
  "Cost per passed": (it) => cost(it.cost, it.cost_per_passed),
  "Cost of judging": (it) => cost(it.judging_cost),
  "Median files changed": (it) => amount(it.scope.median_files),
  "Median lines changed": (it) => amount(it.scope.median_lines),
  "Median lines outside the reference's files": (it) => amount(it.scope.median_lines_outside),
  "File recall": (it) => percent(it.scope.file_recall),
  "File precision": (it) => percent(it.scope.file_precision),
};

export function OtherMetrics({ agents }: { agents: Agent[] }) {
  if (agents.length === 0) return null;
  const rows = Object.entries(metrics).map(([title, cell]) => ({ title, cell }));
  return (
    <Section id="metrics" title="Other metrics">
      <details>
        <summary>Completion, mutation score, regressions and scope, for first trials</summary>
        <ByAgent label="Other metrics" corner="Metric" agents={agents} rows={rows} />
      </details>
    </Section>
  );
}
