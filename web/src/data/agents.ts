import type { Agent, Report } from "./report";

/** Best first. Controls and agents with no result come last. */
export function inOrder(agents: Agent[]): Agent[] {
  const standing = (it: Agent) => (it.pass_rate ?? -4) - (it.status === "control" ? 2 : 0);
  return [...agents].sort((a, b) => standing(b) - standing(a));
}

export function everyAgent(report: Report): Agent[] {
  return [report.agents, report.vendor_submitted, report.attended].flatMap(inOrder);
}

/** Those that have results. Controls stand in only where there is nobody else. */
export function contestants(agents: Agent[]): Agent[] {
  const tested = inOrder(agents).filter((it) => it.all_replicates.attempted > 0);
  const real = tested.filter((it) => it.status !== "control");
  return real.length > 0 ? real : tested;
}

const hues = new Map<string, number>();
const hueCount = 8;

/** In the plan's order, so that a colour does not change as the ranking does. */
export function assignColours(agents: Agent[]) {
  for (const { agent, status } of agents) {
    if (status !== "control" && !hues.has(agent)) hues.set(agent, hues.size % hueCount);
  }
}

export function colourOf(agent: string): string {
  return `var(--agent-${hues.get(agent) ?? "none"})`;
}
