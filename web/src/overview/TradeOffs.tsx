import { dot, ruleX, ruleY, text, type PlotOptions } from "@observablehq/plot";
import { colourOf } from "../data/agents";
import type { Agent, Figure } from "../data/report";
import { dollars, duration, percent } from "../format";
import { Chart, rateAxis } from "../parts/Chart";
import { Empty } from "../parts/Notice";
import { Section } from "../parts/Section";
import { placeLabels } from "./labels";

interface Measure {
  title: string;
  noun: string;
  of: (agent: Agent) => Figure;
  isLowerBound?: (agent: Agent) => boolean;
  words: (value: number) => string;
  tick: (value: number) => string;
}

const measures: Measure[] = [
  {
    title: "Pass rate against cost per task",
    noun: "cost",
    of: (agent) => agent.cost_per_attempted,
    isLowerBound: (agent) => agent.cost.lower_bound,
    words: dollars,
    tick: (usd) =>
      `$${usd.toLocaleString("en", { minimumFractionDigits: usd % 1 ? 2 : 0, maximumFractionDigits: 6 })}`,
  },
  {
    title: "Pass rate against median time",
    noun: "time",
    of: (agent) => agent.median_seconds,
    words: duration,
    tick: (seconds) => (seconds < 1000 ? `${seconds}s` : duration(seconds)),
  },
];

const margins = { marginTop: 16, marginRight: 16, marginBottom: 28, marginLeft: 42 };

function scatter(agents: Agent[], measure: Measure, width: number): PlotOptions {
  const isAlone = agents.length === 1;
  const box = { ...margins, height: isAlone ? 170 : 290 };
  const x = (agent: Agent) => measure.of(agent) ?? 0;
  const title = (it: Agent) => `${it.agent}: ${percent(it.pass_rate)}, ${measure.words(x(it))}`;
  const most = Math.max(...agents.map(x)) * 1.15 || 1;
  const spots = agents.map((agent) => ({
    text:
      (isAlone ? title(agent) : agent.agent) + (measure.isLowerBound?.(agent) ? " (at least)" : ""),
    x: box.marginLeft + (x(agent) / most) * (width - box.marginLeft - box.marginRight),
    y: (1 - (agent.pass_rate ?? 0)) * (box.height - box.marginTop - box.marginBottom),
  }));
  const labels = placeLabels(spots, { left: box.marginLeft, right: width });
  const colour = (agent: Agent) => colourOf(agent.agent);

  return {
    ...box,
    x: {
      domain: [0, most],
      ticks: 4,
      tickFormat: measure.tick,
      tickSize: 0,
      tickPadding: 8,
      label: null,
    },
    y: { ...rateAxis, ticks: isAlone ? 2 : 4, label: null },
    color: { type: "identity" },
    marks: [
      ruleY([0], { strokeOpacity: 0.4 }),
      ruleX(agents, {
        x,
        y1: (it: Agent) => it.interval?.[0],
        y2: (it: Agent) => it.interval?.[1],
        stroke: colour,
        strokeOpacity: 0.3,
        strokeWidth: 3,
        strokeLinecap: "round",
      }),
      dot(agents, { x, y: "pass_rate", r: 6, fill: colour, stroke: "var(--card)", title }),
      ...labels.map(({ dx, dy }, i) =>
        text([agents[i]], {
          x,
          y: "pass_rate",
          text: () => spots[i]?.text,
          dx,
          dy,
          textAnchor: dx > 0 ? "start" : "end",
          fill: colour,
          stroke: "var(--card)",
          strokeWidth: 4,
          fontWeight: 600,
        }),
      ),
    ],
  };
}

function TradeOff({ agents, measure }: { agents: Agent[]; measure: Measure }) {
  const known = agents.filter((it) => measure.of(it) !== null && it.pass_rate !== null);
  const unknown = agents.filter((it) => !known.includes(it)).map((it) => it.agent);
  return (
    <figure class="card padded">
      <figcaption>{measure.title}</figcaption>
      {known.length === 0 ? (
        <Empty>No {measure.noun} is known, and proctor makes no estimate.</Empty>
      ) : (
        <Chart label={measure.title} options={(width) => scatter(known, measure, width)} />
      )}
      {known.length > 0 && unknown.length > 0 && (
        <small>
          The {measure.noun} is unknown for {unknown.join(", ")}.
        </small>
      )}
    </figure>
  );
}

export function TradeOffs({ agents }: { agents: Agent[] }) {
  if (agents.length === 0) return null;
  return (
    <Section
      id="cost"
      title="Cost and time"
      about="Higher and further left is better. Neither alters a score."
    >
      <div class="cards halves">
        {measures.map((measure) => (
          <TradeOff agents={agents} measure={measure} />
        ))}
      </div>
    </Section>
  );
}
