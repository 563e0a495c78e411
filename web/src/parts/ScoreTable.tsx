import type { ComponentChildren } from "preact";
import { colourOf } from "../data/agents";
import type { Figure } from "../data/report";
import type { Scorecard, Scores } from "../data/types";
import { capitalised, duration, score, spaced } from "../format";
import { Meter } from "./Bars";
import { Table } from "./Section";

interface Column {
  title: string;
  note?: string;
  text: (scores: Scores) => string;
  share?: (scores: Scores) => Figure;
}

function termColumns(card: Scorecard, rows: Scores[]): Column[] {
  const outOf = card.definition.out_of;
  return card.terms.flatMap(({ name, most }) => {
    const inPoints = outOf !== 1 && most > 0;
    const share = (it: Scores) => it.terms[name]?.value ?? null;
    const axes = new Set(rows.flatMap((it) => Object.keys(it.terms[name]?.axes ?? {})));
    return [
      {
        title: name,
        note: inPoints ? `of ${+most.toPrecision(4)}` : undefined,
        text: (it: Scores) =>
          inPoints ? score(it.terms[name]?.points ?? null, outOf) : score(share(it)),
        share,
      },
      ...[...axes].map((axis): Column => {
        const value = (it: Scores) =>
          new Map(Object.entries(it.terms[name]?.axes ?? {})).get(axis) ?? null;
        return { title: axis, note: `in ${name}`, text: (it) => score(value(it)), share: value };
      }),
    ];
  });
}

function columnsOf(card: Scorecard, rows: Scores[]): Column[] {
  const { pass, beside } = card.definition;
  const passed: Column[] =
    pass === undefined ? [] : [{ title: "passed", text: (it) => score(it.passed) }];
  const others = beside.map((name): Column => ({
    title: name,
    text: (it) => (name === "seconds" ? duration(it.seconds) : score(it[name])),
  }));
  return [...passed, ...termColumns(card, rows), ...others];
}

interface Props {
  card: Scorecard;
  corner: string;
  rows: { heading: ComponentChildren; agent: string; scores: Scores }[];
}

/** A scorecard term by term, for agents or for one trial. */
export function ScoreTable({ card, corner, rows }: Props) {
  const columns = columnsOf(
    card,
    rows.map((it) => it.scores),
  );
  const outOf = card.definition.out_of;
  return (
    <Table label={`Scorecard ${card.name}`}>
      <thead>
        <tr>
          <th scope="col">{corner}</th>
          <th scope="col" class="figure">
            Score
          </th>
          {columns.map(({ title, note }) => (
            <th scope="col">
              {capitalised(spaced(title))} {note && <small>{note}</small>}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ heading, agent, scores }) => (
          <tr>
            <th scope="row">{heading}</th>
            <td class="figure">
              <b>{score(scores.score, outOf)}</b>
              {scores.out_of > 0 && <span class="quiet"> of {score(scores.out_of, outOf)}</span>}
            </td>
            {columns.map(({ text, share }) => (
              <td class={text(scores) === "missing" ? "quiet" : undefined}>
                <span class="gauge score">
                  <span>{text(scores)}</span>
                  {share && share(scores) !== null && (
                    <Meter share={share(scores)} colour={colourOf(agent)} />
                  )}
                </span>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
