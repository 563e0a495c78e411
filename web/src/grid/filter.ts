import type { Task } from "../data/report";
import type { Cell } from "../data/types";
import { spaced } from "../format";
import type { Route } from "../route";

export const groupFields = ["category", "difficulty", "language", "tag"] as const;

/** As the report groups it. */
export function groupsOf(task: Task, field: (typeof groupFields)[number]): string[] {
  const given = field === "tag" ? task.tags : [task[field] ?? []].flat();
  return given.length > 0 ? given : ["unspecified"];
}

export interface GridRow {
  task: Task;
  /** By agent, in the order of replicates. */
  cells: Map<string, Cell[]>;
}

export function rowsOf(tasks: Task[], cells: Cell[]): GridRow[] {
  const rows = new Map(
    tasks.map((task): [string, GridRow] => [task.id, { task, cells: new Map() }]),
  );
  for (const cell of [...cells].sort((a, b) => a.replicate - b.replicate)) {
    const row = rows.get(cell.task)?.cells;
    row?.set(cell.agent, [...(row.get(cell.agent) ?? []), cell]);
  }
  return [...rows.values()];
}

function hasOutcome(cell: Cell, wanted: string): boolean {
  if (wanted !== "not-passed") return cell.outcome === wanted;
  return cell.outcome === "fail" || cell.outcome === "incomplete";
}

/** The row's trials that the query asks for. Every word of the search must be found. */
export function matchingCells({ task, cells }: GridRow, query: Route["query"]): Cell[] {
  const { outcome, agent, cause, q = "" } = query;
  for (const field of groupFields) {
    const group = query[field];
    if (group && !groupsOf(task, field).includes(group)) return [];
  }
  const words = spaced(q.toLowerCase()).split(/\s+/).filter(Boolean);
  const ofTask = [task.id, task.category, task.difficulty, task.language, ...task.tags].join(" ");
  const isFound = (cell: Cell) => {
    const text = [ofTask, cell.agent, cell.outcome, cell.reason, cell.causes].join(" ");
    return words.every((word) => spaced(text.toLowerCase()).includes(word));
  };
  return [...cells.values()]
    .flat()
    .filter(
      (cell) =>
        (!outcome || hasOutcome(cell, outcome)) &&
        (!agent || cell.agent === agent) &&
        (!cause || cell.causes?.includes(cause)) &&
        (words.length === 0 || isFound(cell)),
    );
}
