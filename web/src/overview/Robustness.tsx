import type { Agent } from "../data/report";
import { counted, percent, range } from "../format";
import { AgentName } from "../parts/Bars";
import { Head, Section, Table } from "../parts/Section";

/** The tasks, from those that always passed to those that never did. */
function Spread({ counts }: { counts: number[] }) {
  const k = counts.length - 1;
  const parts = counts.map((tasks, passes) => ({ tasks, passes })).filter((it) => it.tasks > 0);
  return (
    <span class="spread">
      {parts.reverse().map(({ tasks, passes }) => (
        <span
          class={passes === k ? "always" : undefined}
          style={{ flexGrow: tasks, "--share": `${(passes / k) * 55}%` }}
          title={`${counted(tasks, "task")} passed ${passes} of ${k} times`}
        >
          <b>{tasks}</b> × {passes}/{k}
        </span>
      ))}
    </span>
  );
}

function lacksReplicates(agent: Agent): boolean {
  const tasks = agent.robustness.reduce((sum, count) => sum + count, 0);
  return agent.all_replicates.attempted < tasks * agent.replicates;
}

export function Robustness({ agents }: { agents: Agent[] }) {
  const repeated = agents.filter((it) => it.replicates > 1 && it.mean_rate !== null);
  if (repeated.length === 0) return null;
  const about =
    "Over all k replicates. “4 × 2/3” is four tasks that each passed two times in three.";
  const caveat =
    " A replicate that is void or not yet run adds no pass to a bar, and is in no rate.";
  return (
    <Section
      id="robustness"
      title="Robustness"
      about={repeated.some(lacksReplicates) ? about + caveat : about}
    >
      <Table label="Robustness">
        <Head
          columns={[
            "Agent",
            "Tasks, by how often they passed",
            "#At least once (pass@k)",
            "#Every time (pass^k)",
            "#Mean rate",
            "#95% interval",
          ]}
        />
        <tbody>
          {repeated.map((agent) => (
            <tr>
              <th scope="row">
                <AgentName name={agent.agent} />
              </th>
              <td class="plot broad">
                <Spread counts={agent.robustness} />
              </td>
              <td class="figure">{percent(agent.pass_at_k.at(-1) ?? null)}</td>
              <td class="figure">{percent(agent.pass_all_k.at(-1) ?? null)}</td>
              <td class="figure">
                <b>{percent(agent.mean_rate)}</b>
              </td>
              <td class="figure quiet">{range(agent.mean_interval)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
