import { useDocument } from "../data/hooks";
import type { Scorecard } from "../data/types";
import { none } from "../format";
import { AgentName } from "../parts/Bars";
import { Pending } from "../parts/Notice";
import { ScoreTable } from "../parts/ScoreTable";
import { Section } from "../parts/Section";

function Card({ card }: { card: Scorecard }) {
  const rows = card.agents.map((scores) => ({
    agent: scores.agent,
    scores,
    heading: (
      <span class="ranked">
        <span class="rank">{scores.rank ?? none}</span>
        <AgentName name={scores.agent} />
        {scores.unranked && <small>{scores.unranked}</small>}
      </span>
    ),
  }));
  return (
    <Section
      id={`scorecard-${card.name}`}
      title={`Scorecard: ${card.name}`}
      about={card.definition.description}
    >
      <ScoreTable card={card} corner="Rank and agent" rows={rows} />
      <small class="afterword">
        {card.rules?.slice(card.definition.description ? 1 : 0).join(" ")}
      </small>
    </Section>
  );
}

export function Scorecards({ revision }: { revision?: string }) {
  const { value: cards, error } = useDocument<Scorecard[]>("scorecards", revision);
  if (!cards) return <Pending error={error} />;
  return <>{cards.map((card) => card.agents.length > 0 && <Card card={card} />)}</>;
}
