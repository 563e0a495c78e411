import type { ComponentChildren } from "preact";
import type { Intervention } from "../data/record";
import type { Trial } from "../data/types";
import { amount, capitalised, counted, day, duration, plain, score, spaced } from "../format";
import { Empty } from "../parts/Notice";
import { ScoreTable } from "../parts/ScoreTable";
import { CheckCard } from "./Check";
import { FileText } from "./FileText";
import { FindingNote } from "./FindingNote";
import { Panel } from "./Panel";
import { fileOf, type PaneProps } from "./place";

interface Item {
  tag: string;
  text: ComponentChildren;
  note?: string;
}

function Items({ title, items }: { title: string; items: Item[] }) {
  if (items.length === 0) return null;
  return (
    <Panel title={title}>
      <ul class="items">
        {items.map(({ tag, text, note }) => (
          <li>
            <span class="tag">{tag}</span>
            <div>
              <p class="reason">{text}</p>
              {note && <small>{note}</small>}
            </div>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function interventionItem(it: Intervention): Item {
  const facts = [
    typeof it.after_calls === "number" && `after ${counted(it.after_calls, "model call")}`,
    typeof it.agent_seconds === "number" && `at ${duration(it.agent_seconds)}`,
    typeof it.checkpoint === "number" && `to checkpoint ${it.checkpoint}`,
    it.minutes && `${amount(it.minutes)} min of editing`,
  ];
  const text = plain([it.path, it.text].filter(Boolean).join(": "));
  return { tag: spaced(it.kind), text, note: facts.filter(Boolean).join(" · ") };
}

function historyOf({ earlier, amendments }: Trial): Item[] {
  const attempts = earlier.map(({ attempt, reason, detail }) => ({
    tag: `attempt ${attempt}`,
    text: `Void (${reason}): ${plain(detail)}`,
  }));
  const decisions = amendments.map(({ kind, at, details }) => {
    const scores = Object.entries(details.scores ?? {}).map(
      ([term, it]) => `${term}: ${score(it)}`,
    );
    return {
      tag: kind,
      text: plain([details.reason ?? [], details.defects ?? [], scores].flat().join("\n")),
      note: [details.reviewer ?? details.operator, day(at)].filter(Boolean).join(", "),
    };
  });
  return [...attempts, ...decisions];
}

export function Verdict({ cell, trial, place }: PaneProps) {
  const { checks, findings, interventions, network } = trial.record;
  const failedFirst = [...checks].sort((a, b) => +(b.passed === false) - +(a.passed === false));
  const answer = fileOf(trial, "answer.txt");
  const reference = fileOf(trial, "reference.answer");
  const hosts = network.map(({ host, allowed, note, count }) => ({
    tag: allowed ? "allowed" : "blocked",
    text: plain(host),
    note: [counted(count, "request"), note].filter(Boolean).join(" · "),
  }));
  return (
    <>
      {findings.length > 0 && (
        <Panel title="Integrity findings">
          {findings.map((finding, i) => (
            <FindingNote finding={finding} href={place.link("diff", { finding: i + 1 })} />
          ))}
        </Panel>
      )}
      <Items title="Interventions" items={interventions.map(interventionItem)} />
      {checks.length === 0 && <Empty>No check was run.</Empty>}
      {failedFirst.map((check) => (
        <CheckCard check={check} trial={trial} place={place} />
      ))}
      {answer && answer.size > 0 && <FileText file={answer} title="The agent's answer" />}
      {reference && <FileText file={reference} title="The reference answer" />}
      <Items title="Hosts that it asked for" items={hosts} />
      <Items title="Earlier attempts, strikes and reviews" items={historyOf(trial)} />
      {trial.scorecards.map((card) => (
        <ScoreTable
          card={card}
          corner="Scorecard"
          rows={card.trials.map((scores) => ({
            agent: cell.agent,
            scores,
            heading: (
              <>
                {capitalised(card.name)}{" "}
                {scores.zeroed_by && <small>zeroed by {spaced(scores.zeroed_by)}</small>}
              </>
            ),
          }))}
        />
      ))}
    </>
  );
}
