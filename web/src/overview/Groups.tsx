import type { Agent, Group, Report } from "../data/report";
import { capitalised, counted, fraction } from "../format";
import { AgentName, RateBar } from "../parts/Bars";
import { Section } from "../parts/Section";
import { Select } from "../parts/Select";
import { amendQuery, link } from "../route";

interface CardProps {
  field: string;
  name: string;
  group: Group;
  agents: Agent[];
}

function GroupCard({ field, name, group, agents }: CardProps) {
  const rows = agents.flatMap(({ agent }) => group.agents.filter((it) => it.agent === agent));
  return (
    <figure class="card padded">
      <figcaption>
        {capitalised(name)}
        <a href={link(["grid"], { [field]: name })}>{counted(group.tasks.length, "task")}</a>
      </figcaption>
      <div class="rates">
        {rows.map(({ interval_low: low, interval_high: high, ...row }) => (
          <>
            <AgentName
              name={row.agent}
              href={link(["grid"], { [field]: name, agent: row.agent })}
            />
            <RateBar
              agent={row.agent}
              rate={row.pass_rate}
              interval={low === null || high === null ? null : [low, high]}
            />
            <span class="figure">{fraction(row)}</span>
          </>
        ))}
      </div>
      {group.lead.why_none !== "too_few_agents" && <small>{group.lead.statement}</small>}
    </figure>
  );
}

export function Groups({
  report,
  agents,
  field,
}: {
  report: Report;
  agents: Agent[];
  field: string;
}) {
  if (agents.length === 0) return null;
  const fields = Object.keys(report.by);
  const chosen = fields.includes(field) ? field : "category";
  return (
    <Section
      id="groups"
      title={`By ${chosen}`}
      about="First trials again. Fewer tasks make wider intervals."
      control={
        <Select
          label="Group by"
          value={chosen}
          options={fields.map((name) => [name, capitalised(name)])}
          onChange={(by) => amendQuery({ by })}
        />
      }
    >
      <div class="cards">
        {Object.entries(report.by[chosen] ?? {}).map(([name, group]) => (
          <GroupCard field={chosen} name={name} group={group} agents={agents} />
        ))}
      </div>
    </Section>
  );
}
