import { everyAgent } from "./data/agents";
import { context, isServed, runAddress } from "./data/documents";
import type { Agent, Run, Task } from "./data/report";
import type { Board } from "./data/types";
import { amount, day, dollars, duration, none, size } from "./format";
import { Caveats } from "./overview/Caveats";
import { AgentName } from "./parts/Bars";
import { Pending } from "./parts/Notice";
import { Head, Section, Sentences, Table } from "./parts/Section";
import { link } from "./route";

const rules = [
  "A plan fixes the tasks, agents and limits, and is hashed before its first trial. Strikes and reviews are added beside it, and it never changes.",
  "An agent works in a sandbox, on a repository with one commit. Only its patch and its answer are graded, each check in a fresh sandbox.",
  "Work that was done elsewhere is graded in the same way as it is handed in, with no plan beforehand.",
  "A trial passes when every required check does, and no integrity finding is fatal.",
  "A trial that was cut short, or changed nothing, is incomplete: it counts as attempted, and never passes. One that the machine or a provider spoilt is void, and does not count.",
  "The score is the unweighted pass rate of each task's first trial, with a 95% Wilson interval. Time and cost never alter it.",
  "A leader is named only when every agent has a counted first trial on every task. Controls are never ranked.",
];

const downloadNotes: Record<string, string> = {
  "release.tar.zst":
    "The whole release. Unpack it, and `proctor verify release` grades every patch again.",
  "plan.json": "The locked plan. Its SHA-256 is the digest below.",
  "report.md": "The report, to read.",
  "report.json": "Every figure.",
  "trials.csv": "A row for each trial.",
  "trials.jsonl": "Each trial's record.",
};

function Downloads() {
  const files = isServed
    ? [
        { name: "ranking", href: `${runAddress}/ranking`, note: "Every figure.", kind: "JSON" },
        {
          name: "trials",
          href: `${runAddress}/trials`,
          note: "Each trial's record.",
          kind: "JSON",
        },
      ]
    : (context.downloads ?? []).map(({ name, size: bytes }) => ({
        name,
        href: `downloads/${name}`,
        note: downloadNotes[name] ?? "",
        kind: size(bytes),
      }));
  if (files.length === 0) return null;
  return (
    <Section title="Downloads">
      <div class="cards">
        {files.map(({ name, href, note, kind }) => (
          <a class="card padded download" href={href} download={isServed ? `${name}.json` : name}>
            <b>{name}</b> <span class="quiet">{kind}</span>
            <small>{note.split("`").map((part, i) => (i % 2 ? <code>{part}</code> : part))}</small>
          </a>
        ))}
      </div>
    </Section>
  );
}

function PlanRow({ run }: { run: Run }) {
  return (
    <tr>
      <td>
        <code class="digest">{run.plan_digest}</code>
      </td>
      <td>
        {day(run.created)}, by {run.operator}
        <small>{run.preregistered ? "before any result" : "not before all of its work"}</small>
      </td>
      <td>
        proctor {run.proctor_version} <small>{run.sandbox}</small>
      </td>
      <td>{run.judges.map((it) => it.model).join(", ") || none}</td>
      <td>
        {run.prices?.as_of ?? none} <small>{run.prices?.source}</small>
      </td>
    </tr>
  );
}

function AgentRow({ agent }: { agent: Agent }) {
  const served = agent.served_models.filter((it) => it !== agent.model).join(", ");
  return (
    <tr>
      <th scope="row">
        <AgentName name={agent.agent} />
      </th>
      <td>{agent.agent_version ?? none}</td>
      <td>
        {agent.model ?? none} {served && <small>served as {served}</small>}
      </td>
      <td>{[...new Set([agent.first_date, agent.last_date])].join(" to ") || none}</td>
      <td>{agent.provenance.join(", ") || none}</td>
      <td class="figure">{agent.not_tested ? "Not tested" : agent.replicates}</td>
    </tr>
  );
}

const bytes = (count: number) => (count % 2 ** 20 ? size(count) : `${amount(count / 2 ** 20)} MiB`);

function TaskRow({ task, withheld }: { task: Task; withheld?: string }) {
  const { timeout_seconds, turns, tokens, cost, cpus, memory, processes, disk } = task.limits;
  const limits = [
    duration(timeout_seconds),
    turns && `${turns} turns`,
    tokens && `${amount(tokens)} tokens`,
    cost && dollars(cost),
    cpus && `${cpus} CPU`,
    memory && bytes(memory),
    processes && `${processes} processes`,
    disk && `${bytes(disk)} of disk`,
  ];
  return (
    <tr>
      <th scope="row">
        <a href={link(["grid"], { q: task.id })}>{task.id}</a>
        {withheld && (
          <small class="flagged">{withheld === "all" ? "withheld" : "checks withheld"}</small>
        )}
      </th>
      <td>{[task.category, task.difficulty, task.language].filter(Boolean).join(" · ")}</td>
      <td>
        {task.environment.system} {!task.environment.pinned && <small>not pinned</small>}
      </td>
      <td>{limits.filter(Boolean).join(", ")}</td>
      <td>{[task.network].flat().join(", ")}</td>
      <td>
        <code title={task.digest}>{task.digest.slice(0, 12)}</code>
      </td>
    </tr>
  );
}

export function Method({ board }: { board: Board }) {
  const { report } = board;
  const withheld = new Map(board.withheld.map((it) => [it.task, it.part]));
  return (
    <>
      <header class="headline">
        <p class="eyebrow">{board.title}</p>
        <h1>Method</h1>
      </header>
      <Section title="How trials were run and counted">
        <div class="card padded">
          <Sentences items={rules} />
        </div>
      </Section>
      {board.first_look ? <Pending /> : <Caveats report={report} />}
      <Downloads />
      <Section title="Plans">
        <Table label="Plans">
          <Head columns={["Digest", "Locked", "Run with", "Judges", "Prices"]} />
          <tbody>
            {report.runs.map((run) => (
              <PlanRow run={run} />
            ))}
          </tbody>
        </Table>
      </Section>
      <Section title="Agents">
        <Table label="Versions">
          <Head columns={["Agent", "Client", "Model", "Dates", "Provenance", "#Replicates"]} />
          <tbody>
            {everyAgent(report).map((agent) => (
              <AgentRow agent={agent} />
            ))}
          </tbody>
        </Table>
      </Section>
      <Section title="Tasks">
        <Table label="Tasks">
          <Head columns={["Task", "Kind", "Environment", "Limits", "Network", "Digest"]} />
          <tbody>
            {report.tasks.map((task) => (
              <TaskRow task={task} withheld={withheld.get(task.id)} />
            ))}
          </tbody>
        </Table>
      </Section>
    </>
  );
}
