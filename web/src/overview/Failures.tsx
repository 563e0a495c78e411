import { colourOf } from "../data/agents";
import type { Agent, Report } from "../data/report";
import { capitalised, counted, fraction, percent, spaced } from "../format";
import { Meter, ZeroGauge } from "../parts/Bars";
import { Empty } from "../parts/Notice";
import { Section } from "../parts/Section";
import { link } from "../route";
import { ByAgent, type AgentRow } from "./ByAgent";

function countRows(agents: Agent[], field: "causes" | "integrity_rules"): AgentRow[] {
  const most = Math.max(...agents.map((it) => it.failures.not_passed));
  const all = agents.flatMap((it) => Object.entries(it.failures[field]));
  const commonestFirst = new Set(all.sort((a, b) => b[1] - a[1]).map(([name]) => name));
  return [...commonestFirst].map((name) => ({
    title: field === "causes" ? capitalised(spaced(name)) : `Integrity: ${spaced(name)}`,
    cell: ({ agent, failures }) => {
      const count = failures[field][name];
      if (!count) return <ZeroGauge />;
      const cause = field === "causes" ? name : "integrity";
      const label = `${agent}, ${spaced(name)}: ${counted(count, "trial")}`;
      return (
        <a class="gauge" href={link(["grid"], { agent, cause })} aria-label={label}>
          <span>{count}</span>
          <Meter share={count / most} colour={colourOf(agent)} />
        </a>
      );
    },
  }));
}

const summaryRows: AgentRow[] = [
  {
    title: "Trials that did not pass",
    aside: true,
    cell: (it) =>
      fraction({ passed: it.failures.not_passed, attempted: it.all_replicates.attempted }),
  },
  {
    title: "File recall when it passed",
    aside: true,
    cell: (it) => percent(it.failures.recall_when_passed),
  },
  {
    title: "File recall when it did not",
    aside: true,
    cell: (it) => percent(it.failures.recall_when_not),
  },
];

const mostTasksNamed = 30;

function Extreme({ lead, tasks }: { lead: string; tasks: string[] }) {
  if (tasks.length === 0) return null;
  return (
    <p class="afterword">
      {lead}:{" "}
      {tasks.slice(0, mostTasksNamed).map((task, i) => (
        <>
          {i > 0 && ", "}
          <a href={link(["grid"], { q: task })}>{task}</a>
        </>
      ))}
      {tasks.length > mostTasksNamed && `, and ${tasks.length - mostTasksNamed} more`}
    </p>
  );
}

export function Failures({ report, agents }: { report: Report; agents: Agent[] }) {
  if (agents.length === 0) return null;
  const rows = [...countRows(agents, "causes"), ...countRows(agents, "integrity_rules")];
  return (
    <Section
      id="failures"
      title="Why trials fail"
      about="Over all replicates; a trial may have several causes, and each count opens its trials. File recall is the share of the reference solution's files that were changed."
    >
      {rows.length === 0 ? (
        <Empty>Every counted trial passed.</Empty>
      ) : (
        <ByAgent label="Causes" corner="Cause" agents={agents} rows={[...rows, ...summaryRows]} />
      )}
      <Extreme lead="Passed in every trial" tasks={report.all_pass} />
      <Extreme lead="Passed in none" tasks={report.none_pass} />
    </Section>
  );
}
