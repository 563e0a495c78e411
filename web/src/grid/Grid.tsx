import { useMemo, useState } from "preact/hooks";
import { everyAgent } from "../data/agents";
import type { Board, Cell, Outcome } from "../data/types";
import { amount, capitalised, counted, none, spaced } from "../format";
import { AgentName } from "../parts/Bars";
import { Empty } from "../parts/Notice";
import { Badge, outcomes, TrialMark } from "../parts/Outcome";
import { Table } from "../parts/Section";
import type { Route } from "../route";
import { moveByArrow } from "./arrows";
import { matchingCells, rowsOf, type GridRow } from "./filter";
import { Filters } from "./Filters";

/** More than about this many at once would make the page slow to draw. */
const cellsAtFirst = 1200;

const meanings: Partial<Record<Outcome, string>> = {
  incomplete: "cut short, or no change",
  void: "not counted",
  missing: "no record",
};

function Legend({ cells }: { cells: Cell[] }) {
  const present = new Set(cells.map((cell) => cell.outcome));
  return (
    <ul class="legend" aria-label="Legend">
      {outcomes
        .filter((it) => present.has(it))
        .map((outcome) => (
          <li>
            <Badge outcome={outcome}>{capitalised(outcome)}</Badge> {meanings[outcome]}
          </li>
        ))}
    </ul>
  );
}

interface RowProps {
  row: GridRow;
  matches: Cell[];
  agents: string[];
  isFirst: boolean;
}

function Row({ row: { task, cells }, matches, agents, isFirst }: RowProps) {
  const entry = isFirst && agents.flatMap((agent) => matches.filter((it) => it.agent === agent))[0];
  const causesOf = (all: Cell[]) => [...new Set(all.flatMap((it) => it.causes ?? it.reason ?? []))];
  return (
    <tr>
      <th scope="row">
        {task.id}
        <small>{[task.category, task.language, task.difficulty].filter(Boolean).join(" · ")}</small>
      </th>
      {agents.map((agent) => {
        const own = cells.get(agent);
        if (!own)
          return (
            <td class="quiet" title="Not planned">
              {none}
            </td>
          );
        return (
          <td>
            <span class="marks">
              {own.map((cell) => (
                <TrialMark
                  cell={cell}
                  faded={!matches.includes(cell)}
                  tabIndex={cell === entry ? 0 : -1}
                />
              ))}
            </span>
            <small>{causesOf(own).map(spaced).join(", ")}</small>
          </td>
        );
      })}
    </tr>
  );
}

export function Grid({ board, query }: { board: Board; query: Route["query"] }) {
  const [showsAll, setShowsAll] = useState(false);
  const { report, cells } = board;
  const rows = useMemo(() => rowsOf(report.tasks, cells), [board]);
  const agents = everyAgent(report)
    .filter((it) => !it.not_tested && (!query.agent || it.agent === query.agent))
    .map((it) => it.agent);
  const found = rows
    .map((row) => ({ row, matches: matchingCells(row, query) }))
    .filter((it) => it.matches.length > 0);
  const matching = found.reduce((sum, it) => sum + it.matches.length, 0);
  const shown = showsAll
    ? found
    : found.slice(0, Math.ceil((cellsAtFirst * rows.length) / cells.length));
  return (
    <>
      <header class="headline">
        <p class="eyebrow">{board.title}</p>
        <h1>Trials</h1>
      </header>
      <Filters board={board} query={query} />
      <div class="tally">
        <p role="status">
          {matching < cells.length && `${amount(matching)} of `}
          {counted(cells.length, "trial")}. Each square is a replicate, and opens its evidence.
        </p>
        <Legend cells={cells} />
      </div>
      {found.length === 0 ? (
        <Empty>No trial matches.</Empty>
      ) : (
        <div class="grid" onKeyDown={moveByArrow}>
          <Table label="Tasks by agents">
            <thead>
              <tr>
                <th scope="col" class="corner">
                  Task
                </th>
                {agents.map((agent) => (
                  <th scope="col">
                    <AgentName name={agent} href={null} />
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map(({ row, matches }, i) => (
                <Row
                  key={row.task.id}
                  row={row}
                  matches={matches}
                  agents={agents}
                  isFirst={i === 0}
                />
              ))}
            </tbody>
          </Table>
        </div>
      )}
      {shown.length < found.length && (
        <p class="afterword">
          These are the first {shown.length} tasks.{" "}
          <button onClick={() => setShowsAll(true)}>Show all {amount(found.length)}</button>
        </p>
      )}
    </>
  );
}
