import type { Check, Mutant } from "../data/record";
import type { Outcome } from "../data/types";
import { capitalised, counted, duration, plain, score } from "../format";
import { Badge } from "../parts/Outcome";
import { JudgeReasons } from "./JudgeReasons";
import { fileOf, type PaneProps } from "./place";

const mutantOutcomes: Record<Mutant["status"], Outcome> = {
  killed: "pass",
  survived: "fail",
  ineligible: "void",
};

function Mutants({ mutants }: { mutants: Mutant[] }) {
  const survivorsFirst = [...mutants].sort(
    (a, b) => +(b.status === "survived") - +(a.status === "survived"),
  );
  return (
    <ul class="items" aria-label="Mutants">
      {survivorsFirst.map((mutant) => (
        <li>
          <Badge outcome={mutantOutcomes[mutant.status]}>{capitalised(mutant.status)}</Badge>
          <div>
            <code>{plain(mutant.name)}</code>{" "}
            {mutant.required && <span class="tag">must be killed</span>}
            {mutant.killed_by && <small>by {plain(mutant.killed_by)}</small>}
            {mutant.ineligible && <small>{plain(mutant.ineligible)}</small>}
            {mutant.timed_out && <small>The tests timed out.</small>}
          </div>
        </li>
      ))}
    </ul>
  );
}

function Miss({ miss, open }: { miss: Check["evidence"]["failures"][number]; open: boolean }) {
  const title = (
    <>
      <span class="tag bad">{miss.status}</span> <code>{plain(miss.name)}</code>
    </>
  );
  if (!miss.output) return <p class="miss">{title}</p>;
  return (
    <details class="miss" open={open}>
      <summary>{title}</summary>
      <pre>{plain(miss.output)}</pre>
    </details>
  );
}

const missesAtFirst = 5;

function Misses({ misses }: { misses: Check["evidence"]["failures"] }) {
  const rest = misses.slice(missesAtFirst);
  return (
    <>
      {misses.slice(0, missesAtFirst).map((miss, i) => (
        <Miss miss={miss} open={i === 0} />
      ))}
      {rest.length > 0 && (
        <details class="miss">
          <summary>{rest.length} more</summary>
          {rest.map((miss) => (
            <Miss miss={miss} open={false} />
          ))}
        </details>
      )}
    </>
  );
}

function notesOf({ evidence }: Check): string[] {
  const { regressions, control, timed_out, exceeded } = evidence;
  return [
    regressions && `${counted(regressions, "test")} passed before the patch, and not after it.`,
    control &&
      control.status !== "failed" &&
      `The must-fail control is reported as ${control.status}.`,
    timed_out && "It ran out of time.",
    exceeded && `It exceeded its limit on ${exceeded}.`,
    ...evidence.notes,
  ].filter((it) => typeof it === "string");
}

export function CheckCard({ check, trial, place }: Omit<PaneProps, "cell"> & { check: Check }) {
  const { evidence, passed } = check;
  const [outcome, word]: [Outcome, string] =
    passed === null ? ["void", "Not judged"] : passed ? ["pass", "Passed"] : ["fail", "Failed"];
  const facts = [
    check.kind,
    check.required ? "required" : "optional",
    check.strength,
    check.score !== null && `score ${score(check.score)}`,
    !!evidence.exit_status && check.kind === "command" && `exit status ${evidence.exit_status}`,
    duration(check.seconds),
  ];
  const log = evidence.log && fileOf(trial, evidence.log);
  return (
    <section class="card panel check" aria-label={`Check ${check.name}`}>
      <header>
        <Badge outcome={outcome}>{word}</Badge>
        <h2>{check.name}</h2>
        <span class="grow">{plain(evidence.summary)}</span>
        <small>
          {facts.filter(Boolean).join(" · ")}
          {log && log.size > 0 && (
            <>
              {" "}
              · <a href={place.link("logs", { file: log.name })}>Log</a>
            </>
          )}
        </small>
      </header>
      {notesOf(check).map((note) => (
        <p class="note">{plain(note)}</p>
      ))}
      <Misses misses={evidence.failures} />
      {evidence.mutants.length > 0 && <Mutants mutants={evidence.mutants} />}
      {evidence.judgement && <JudgeReasons judgement={evidence.judgement} />}
      {evidence.output && (
        <details class="miss" open={evidence.failures.length + evidence.mutants.length === 0}>
          <summary>The end of its output</summary>
          <pre>{plain(evidence.output)}</pre>
        </details>
      )}
    </section>
  );
}
