import { colourOf, everyAgent } from "../data/agents";
import { useReportWithCommands } from "../data/hooks";
import type { Agent } from "../data/report";
import type { Board } from "../data/types";
import { amount, capitalised, percent } from "../format";
import { Meter, ZeroGauge } from "../parts/Bars";
import { Pending } from "../parts/Notice";
import { Section } from "../parts/Section";
import { ByAgent, type AgentRow } from "./ByAgent";

function rowsOf(agents: Agent[]): AgentRow[] {
  const uses = agents.flatMap((it) => Object.entries(it.failures.commands));
  const used = uses
    .filter(([, use]) => use.commands > 0)
    .sort((a, b) => b[1].commands - a[1].commands);
  const most = used[0]?.[1].commands ?? 1;
  return [...new Set(used.map(([name]) => name))].map((name) => ({
    title: capitalised(name),
    cell: ({ agent, failures }) => {
      const use = failures.commands[name];
      if (!use?.commands) return <ZeroGauge />;
      return (
        <>
          <span class="gauge">
            <span>{amount(use.commands)}</span>
            <Meter share={use.commands / most} colour={colourOf(agent)} />
          </span>
          <small>
            {percent(use.with.pass_rate)} pass
            {use.without.attempted > 0 && `, ${percent(use.without.pass_rate)} without`}
          </small>
        </>
      );
    },
  }));
}

export function Commands({ board }: { board: Board }) {
  const { value: report, error } = useReportWithCommands(board);
  const agents = report ? everyAgent(report).filter((it) => it.failures.trajectories > 0) : [];
  const rows = rowsOf(agents);
  if (report && rows.length === 0) return null;
  return (
    <Section
      id="commands"
      title="Shell commands"
      about="How many of each class were run; then the pass rate of trials that ran one, and of those without. A hard task may cause both."
    >
      {report ? (
        <ByAgent label="Commands" corner="Class" agents={agents} rows={rows} />
      ) : (
        <Pending error={error} />
      )}
    </Section>
  );
}
