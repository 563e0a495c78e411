import type { Pair } from "../data/report";
import { none, points, pValue } from "../format";
import { AgentName, DifferenceBar } from "../parts/Bars";
import { Head, Section, Table } from "../parts/Section";

function Row({ pair }: { pair: Pair }) {
  const all = pair.all_replicates;
  return (
    <tr>
      <th scope="row">
        <AgentName name={pair.a} />
      </th>
      <th scope="row">
        <AgentName name={pair.b} />
      </th>
      <td class="figure">{pair.tasks}</td>
      <td class="figure">{points(pair.difference)}</td>
      <td class="figure quiet">{pValue(pair.p_adjusted)}</td>
      <td class="figure">
        <b>{points(all.difference)}</b>
      </td>
      <td class="plot">
        <DifferenceBar value={all.difference} interval={all.interval} />
      </td>
      <td class="figure quiet">{all.interval?.map(points).join(" to ") ?? none}</td>
      <td class="figure quiet">{pValue(all.p_adjusted)}</td>
    </tr>
  );
}

export function Pairs({ pairs }: { pairs: Pair[] }) {
  if (pairs.length === 0) return null;
  return (
    <Section
      id="pairs"
      title="Is a difference real?"
      about="A's rate less B's, in points, on the tasks that both attempted. A p below 0.05 is beyond chance; each is Holm-adjusted."
    >
      <details open={pairs.length <= 10}>
        <summary>Every pair of agents</summary>
        <Table label="Paired differences">
          <Head
            columns={[
              "A",
              "B",
              "#Tasks",
              "#First trials",
              "#McNemar p",
              "#All replicates",
              "",
              "#95% interval",
              "#Sign-flip p",
            ]}
          />
          <tbody>
            {pairs.map((pair) => (
              <Row pair={pair} />
            ))}
          </tbody>
        </Table>
      </details>
    </Section>
  );
}
