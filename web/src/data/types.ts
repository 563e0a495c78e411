// The documents that src/view writes for the page.
import type { TrialRecord } from "./record";
import type { Agent, Figure, Lead, Report, Trends } from "./report";

export interface HubPage {
  href: string;
  title: string;
  text: string;
  created: string;
  release: boolean;
  lead: Lead;
  agents: Agent[];
}

export interface Context {
  mode: "served" | "file" | "site" | "hub";
  version: string;
  headline: string;
  text: string;
  by: string;
  runs?: { id: string; name: string }[];
  files_cut?: number;
  downloads?: { name: string; size: number }[];
  pages?: HubPage[];
  trends?: Trends;
}

export type Outcome = "pass" | "fail" | "incomplete" | "void" | "damaged" | "missing" | "unread";

/** One planned trial. */
export interface Cell {
  id: string;
  task: string;
  agent: string;
  replicate: number;
  outcome: Outcome;
  reason?: string;
  causes?: string[];
}

export type WithheldPart = "all" | "checks";

export interface Board {
  title: string;
  report: Report;
  /** Each agent's total, for replicate 1. */
  tokens: Record<string, Figure>;
  cells: Cell[];
  damaged: (Omit<Cell, "outcome"> & { file: string })[];
  withheld: { task: string; part: WithheldPart }[];
  /** Only replicate 1 has been read so far, so no figure over all replicates holds yet. */
  first_look: boolean;
  revision?: string;
}

export interface Scores {
  score: Figure;
  out_of: number;
  passed: Figure;
  reliability: Figure;
  token_efficiency: Figure;
  seconds: Figure;
  terms: Record<string, { value: Figure; points: Figure; axes: Record<string, number> }>;
}

export interface Scorecard {
  name: string;
  definition: {
    description: string;
    out_of: number;
    pass?: number;
    beside: ("reliability" | "token_efficiency" | "seconds")[];
  };
  terms: { name: string; most: number }[];
  rules?: string[];
  agents: (Scores & { agent: string; rank: Figure; unranked: string | null })[];
  trials: (Scores & { zeroed_by: string | null })[];
}

/** A file's start and end, and the bytes between them that are left out. */
export interface Excerpt {
  name: string;
  size: number;
  head: string;
  gap: [number, number] | null;
  tail: string;
  href: string | null;
}

export interface Trial {
  record: TrialRecord;
  tokens: Figure;
  withheld: WithheldPart | null;
  files: Excerpt[];
  scorecards: Scorecard[];
  earlier: { attempt: number; reason: string; detail: string }[];
  amendments: {
    kind: string;
    at: string;
    details: {
      operator?: string;
      reviewer?: string;
      reason?: string;
      defects?: string[];
      scores?: Record<string, number>;
    };
  }[];
}

export interface Replay {
  state: "whole" | "shortened" | "left_out" | "damaged" | "absent";
  trajectory: unknown;
}
