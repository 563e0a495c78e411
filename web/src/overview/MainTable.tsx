import { inOrder } from "../data/agents";
import type { Agent } from "../data/report";
import type { Board } from "../data/types";
import * as format from "../format";
import { AgentName, RateBar } from "../parts/Bars";
import { Head, Table } from "../parts/Section";

/** Beyond this many, they are left to their own section. */
const mostCategories = 4;

function Identity({ agent }: { agent: Agent }) {
  const about = [agent.model, agent.agent_version && `client ${agent.agent_version}`].filter(
    (it) => it && it !== agent.agent,
  );
  return (
    <th scope="row">
      <AgentName name={agent.agent} />
      {about.length > 0 && <small class="indented">{about.join(" · ")}</small>}
    </th>
  );
}

function Row({
  agent,
  categories,
  tokens,
}: {
  agent: Agent;
  categories: string[];
  tokens: Board["tokens"];
}) {
  const isControl = agent.status === "control";
  const status = format.capitalised(format.spaced(agent.status));
  if (agent.not_tested) {
    return (
      <tr class="aside">
        <Identity agent={agent} />
        <td colSpan={categories.length + 7}>Not tested: {agent.not_tested}</td>
      </tr>
    );
  }
  return (
    <tr class={isControl ? "aside" : undefined}>
      <Identity agent={agent} />
      <td class="figure">
        <b class="rate">{format.percent(agent.pass_rate)}</b>
        <small>{format.fraction(agent)}</small>
      </td>
      <td class="plot">
        <RateBar agent={agent.agent} rate={agent.pass_rate} interval={agent.interval} />
      </td>
      <td class="figure quiet">{format.range(agent.interval)}</td>
      {categories.map((name) => (
        <td class="figure">{format.percent(agent.categories[name]?.pass_rate ?? null)}</td>
      ))}
      <td class="figure">{isControl ? format.none : format.duration(agent.median_seconds)}</td>
      <td class="figure">{format.amount(tokens[agent.agent] ?? null)}</td>
      <td class="figure">
        {isControl ? format.none : format.cost(agent.cost)}
        {!isControl && <small>{format.costBases(agent.cost)}</small>}
      </td>
      <td class={agent.status === "partial" || agent.unverified ? "flagged" : "quiet"}>
        {status}
        {agent.unverified && ", unverified"}
      </td>
    </tr>
  );
}

export function MainTable({
  label,
  agents,
  tokens,
}: {
  label: string;
  agents: Agent[];
  tokens: Board["tokens"];
}) {
  const all = Object.keys(agents[0]?.categories ?? {});
  const categories = all.length > 1 && all.length <= mostCategories ? all : [];
  return (
    <Table label={label}>
      <thead>
        <tr>
          <th scope="col">Agent</th>
          <th scope="col" class="figure">
            Passed
          </th>
          <th scope="col" class="plot" aria-label="Pass rate">
            <span class="scale" aria-hidden="true">
              <span>0</span>
              <span>50</span>
              <span>100%</span>
            </span>
          </th>
          {["95% interval", ...categories, "Median time", "Tokens", "Cost"].map((name) => (
            <th scope="col" class="figure">
              {format.capitalised(name)}
            </th>
          ))}
          <th scope="col">Status</th>
        </tr>
      </thead>
      <tbody>
        {inOrder(agents).map((agent) => (
          <Row agent={agent} categories={categories} tokens={tokens} />
        ))}
      </tbody>
    </Table>
  );
}

export function AttendedTable({ agents }: { agents: Agent[] }) {
  const figures = [
    "Succeeded",
    "Success rate",
    "Unaided",
    "Median interventions",
    "Minutes of editing",
    "Median time",
    "Cost",
  ];
  return (
    <Table label="Attended trials">
      <Head columns={["Agent", ...figures.map((name) => `#${name}`)]} />
      <tbody>
        {agents.map((agent) => {
          const all = agent.all_replicates;
          const cells = [
            format.fraction({ passed: all.succeeded, attempted: all.attempted }),
            format.percent(all.success_rate),
            format.fraction(all),
            format.amount(all.interventions.median),
            format.amount(all.interventions.editing_minutes),
            format.duration(all.median_seconds),
            format.cost(all.cost),
          ];
          return (
            <tr>
              <Identity agent={agent} />
              {cells.map((text) => (
                <td class="figure">{text}</td>
              ))}
            </tr>
          );
        })}
      </tbody>
    </Table>
  );
}
