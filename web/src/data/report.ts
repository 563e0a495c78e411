// The parts of schemas/report.schema.json that the page shows.

export type Interval = [number, number];
export type Figure = number | null;

export interface Passes {
  attempted: number;
  passed: number;
  pass_rate: Figure;
}

export interface Usage {
  calls: number;
  output: number;
}

export interface CostTotal {
  usd: Figure;
  lower_bound: boolean;
  bases: Record<string, number>;
  unverified_usd: Figure;
}

export interface Metrics extends Passes {
  interval: Interval | null;
  incomplete_with_patch: number;
  completion_rate: Figure;
  succeeded: number;
  success_rate: Figure;
  valid_test_rate: Figure;
  mutation_score: Figure;
  regressions: { tests: Figure; defects: number };
  interventions: { count: number; median: Figure; editing_minutes: number };
  scope: Record<
    "median_files" | "median_lines" | "median_lines_outside" | "file_recall" | "file_precision",
    Figure
  >;
  median_seconds: Figure;
  seconds: Record<"setup" | "agent" | "grading", Figure>;
  usage: Usage | null;
  cost: CostTotal;
  judging_cost: CostTotal;
  cost_per_attempted: Figure;
  cost_per_passed: Figure;
}

export interface CommandUse {
  commands: number;
  with: Passes;
  without: Passes;
}

export interface Agent extends Metrics {
  agent: string;
  agent_version: string | null;
  model: string | null;
  served_models: string[];
  provenance: string[];
  first_date: string | null;
  last_date: string | null;
  status: "complete" | "partial" | "not_tested" | "control";
  not_tested: string | null;
  unverified: string | null;
  replicates: number;
  categories: Record<string, Passes>;
  robustness: number[];
  pass_at_k: Figure[];
  pass_all_k: Figure[];
  mean_rate: Figure;
  mean_interval: Interval | null;
  all_replicates: Metrics;
  failures: {
    not_passed: number;
    causes: Record<string, number>;
    integrity_rules: Record<string, number>;
    recall_when_passed: Figure;
    recall_when_not: Figure;
    trajectories: number;
    commands: Record<string, CommandUse>;
  };
}

export interface Lead {
  statement: string;
  why_none: string | null;
}

export interface Difference {
  difference: Figure;
  interval: Interval | null;
  p_adjusted: number;
}

export interface Pair extends Difference {
  a: string;
  b: string;
  tasks: number;
  all_replicates: Difference;
}

export interface Group {
  tasks: string[];
  lead: Lead;
  agents: (Passes & { agent: string; interval_low: Figure; interval_high: Figure })[];
}

export interface Task {
  id: string;
  digest: string;
  category: string;
  difficulty: string | null;
  language: string | null;
  tags: string[];
  environment: { system: string; pinned: boolean };
  limits: { timeout_seconds: number } & Record<
    "turns" | "tokens" | "cost" | "cpus" | "memory" | "processes" | "disk",
    Figure
  >;
  network: string | string[];
}

export interface Run {
  plan_digest: string;
  preregistered: boolean;
  created: string;
  operator: string;
  proctor_version: string;
  sandbox: string;
  judges: { model: string }[];
  prices: { as_of?: string; source?: string } | null;
}

export interface TrendPoint {
  agent_version: string | null;
  model: string | null;
  plan_digest: string;
  created: string;
  tasks: number;
  mean_rate: Figure;
  mean_interval: Interval | null;
  all_replicates: Metrics;
}

export type Trends = Record<string, TrendPoint[]>;

export interface Report {
  runs: Run[];
  agents: Agent[];
  vendor_submitted: Agent[];
  attended: Agent[];
  pairs: Pair[];
  lead: Lead;
  by: Record<string, Record<string, Group>>;
  tasks: Task[];
  all_pass: string[];
  none_pass: string[];
  trends: Trends;
  disclosures: { kind: string; text: string }[];
  limits: string[];
}
