import type { Cell, Outcome } from "../data/types";
import { capitalised, spaced } from "../format";
import { trialLink } from "../route";

/** Each outcome has a shape of its own, so that none depends on colour. */
const shapes: Record<Outcome, string> = {
  pass: "M3.5 8.5l3 3 6-7",
  fail: "M4.5 4.5l7 7m0-7l-7 7",
  incomplete: "M6 4v8m4-8v8",
  void: "M4 12l8-8M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9",
  damaged: "M8 3.5v5m0 3.5v.1",
  missing: "M4 8h.1M8 8h.1M12 8h.1",
  unread: "M8 8h.1",
};

export const outcomes = Object.keys(shapes) as Outcome[];

function Shape({ outcome }: { outcome: Outcome }) {
  return (
    <svg class="shape" viewBox="0 0 16 16" aria-hidden="true">
      <path d={shapes[outcome]} />
    </svg>
  );
}

export const outcomeText = ({ outcome, reason }: Pick<Cell, "outcome" | "reason">) =>
  capitalised(outcome) + (reason ? ` (${spaced(reason)})` : "");

export function Badge({ outcome, children }: { outcome: Outcome; children: string }) {
  return (
    <span class={`badge ${outcome}`}>
      <Shape outcome={outcome} />
      {children}
    </span>
  );
}

interface Props {
  cell: Cell;
  href?: string;
  faded?: boolean;
  current?: boolean;
  tabIndex?: number;
}

export function TrialMark({ cell, href, faded, current, tabIndex }: Props) {
  const label = `${cell.task}, ${cell.agent}, replicate ${cell.replicate}: ${outcomeText(cell)}`;
  return (
    <a
      class={`mark ${cell.outcome}${faded ? " faded" : ""}`}
      href={href ?? trialLink(cell)}
      title={label}
      aria-label={label}
      aria-current={current ? "true" : undefined}
      tabIndex={tabIndex}
    >
      <Shape outcome={cell.outcome} />
    </a>
  );
}
