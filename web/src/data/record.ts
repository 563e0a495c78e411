// The parts of schemas/trial.schema.json that the page shows.
import type { Figure, Usage } from "./report";

export interface Mutant {
  name: string;
  status: "killed" | "survived" | "ineligible";
  required: boolean;
  timed_out: boolean;
  killed_by: string | null;
  ineligible: string | null;
}

export interface JudgedItem {
  name: string;
  kind: string;
  axis: string | null;
  negative: boolean;
  met: boolean | null;
  score: number;
  votes: { judge: string; score: number; reason: string }[];
}

export interface Judgement {
  judges: string[];
  items: JudgedItem[];
  agreement: Figure;
  input_cut: boolean;
}

export interface Check {
  name: string;
  kind: string;
  required: boolean;
  strength: string;
  passed: boolean | null;
  score: Figure;
  seconds: number;
  evidence: {
    summary: string;
    notes: string[];
    failures: { name: string; status: string; output: string }[];
    regressions: Figure;
    control: { status: string; tests: string[] } | null;
    mutants: Mutant[];
    judgement: Judgement | null;
    exit_status: Figure;
    timed_out: boolean;
    exceeded: string | null;
    output: string;
    log: string | null;
    log_cut: boolean;
  };
}

export interface Finding {
  rule: string;
  path: string;
  line: number;
  fatal: boolean;
  message: string;
}

export interface Intervention {
  kind: string;
  text?: string;
  path?: string;
  minutes?: number;
  checkpoint?: number;
  after_calls?: number;
  agent_seconds?: number;
}

export interface TrialRecord {
  started: string;
  variant: string | null;
  model: string | null;
  agent_version: string | null;
  provenance: string;
  plan_digest: string;
  folder: string;
  detail: string;
  strength: string | null;
  checks: Check[];
  findings: Finding[];
  interventions: Intervention[];
  network: { host: string; allowed: boolean; note: string; count: number }[];
  seconds: Record<"setup" | "agent" | "grading", Figure>;
  usage: Usage | null;
  cost: { usd: Figure; basis: string };
  patch: {
    files_changed: number;
    lines_added: number;
    lines_removed: number;
    left_out: { path: string; reason: string }[];
  } | null;
  process: { log_cut: boolean } | null;
}
