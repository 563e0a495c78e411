import { dot, line, ruleX, type PlotOptions } from "@observablehq/plot";
import { colourOf } from "../data/agents";
import type { TrendPoint, Trends } from "../data/report";
import { cost, day, duration, percent, range } from "../format";
import { AgentName } from "../parts/Bars";
import { Chart, rateAxis } from "../parts/Chart";
import { Head, Section } from "../parts/Section";

function trendPlot(points: TrendPoint[], colour: string): PlotOptions {
  const x = (_: TrendPoint, i: number) => i + 1;
  return {
    height: 160,
    marginLeft: 42,
    marginTop: 10,
    marginBottom: 26,
    x: { type: "point", tickSize: 0, tickPadding: 8, label: null },
    y: { ...rateAxis, ticks: 2, label: null },
    marks: [
      ruleX(points, {
        x,
        y1: (it: TrendPoint) => it.mean_interval?.[0],
        y2: (it: TrendPoint) => it.mean_interval?.[1],
        stroke: colour,
        strokeOpacity: 0.3,
        strokeWidth: 3,
      }),
      line(points, { x, y: "mean_rate", stroke: colour }),
      dot(points, { x, y: "mean_rate", r: 5, fill: colour, stroke: "var(--card)" }),
    ],
  };
}

function Row({ point, number }: { point: TrendPoint; number: number }) {
  const all = point.all_replicates;
  return (
    <tr>
      <th scope="row" title={`Plan ${point.plan_digest}`}>
        {number}. {day(point.created)}
        <small>{[point.model, point.agent_version].filter(Boolean).join(" · ")}</small>
      </th>
      <td class="figure">{point.tasks}</td>
      <td class="figure">
        {percent(point.mean_rate)}
        <small>{range(point.mean_interval)}</small>
      </td>
      <td class="figure">{duration(all.median_seconds)}</td>
      <td class="figure">{cost(all.cost, all.cost_per_attempted)}</td>
    </tr>
  );
}

export function TrendCharts({ trends, id }: { trends: Trends; id?: string }) {
  const agents = Object.entries(trends);
  if (agents.length === 0) return null;
  return (
    <Section
      id={id}
      title="Trends"
      about="Each agent's mean rate from run to run. Runs may differ in their tasks."
    >
      <div class="cards halves">
        {agents.map(([name, points]) => (
          <figure class="card padded scroller">
            <figcaption>
              <AgentName name={name} href={null} />
            </figcaption>
            <Chart
              label={`The trend of ${name}`}
              options={() => trendPlot(points, colourOf(name))}
            />
            <table class="inset">
              <Head columns={["Run", "#Tasks", "#Mean rate", "#Median time", "#Cost per trial"]} />
              <tbody>
                {points.map((point, i) => (
                  <Row point={point} number={i + 1} />
                ))}
              </tbody>
            </table>
          </figure>
        ))}
      </div>
    </Section>
  );
}
