import type { ComponentChildren } from "preact";
import type { Agent } from "../data/report";
import { AgentName } from "../parts/Bars";
import { Table } from "../parts/Section";

export interface AgentRow {
  title: string;
  aside?: boolean;
  cell: (agent: Agent) => ComponentChildren;
}

interface Props {
  label: string;
  corner: string;
  agents: Agent[];
  rows: AgentRow[];
}

/** A table with a column for each agent. */
export function ByAgent({ label, corner, agents, rows }: Props) {
  return (
    <Table label={label}>
      <thead>
        <tr>
          <th scope="col" class="corner">
            {corner}
          </th>
          {agents.map(({ agent }) => (
            <th scope="col">
              <AgentName name={agent} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ title, aside, cell }) => (
          <tr class={aside ? "aside" : undefined}>
            <th scope="row">{title}</th>
            {agents.map((agent) => (
              <td>{cell(agent)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
