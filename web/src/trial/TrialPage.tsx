import type { Board, Cell } from "../data/types";
import { AgentName } from "../parts/Bars";
import { Notice } from "../parts/Notice";
import { TrialMark } from "../parts/Outcome";
import { findCell, link, trialPath, type Route } from "../route";
import { hasRecord, Pane, useTrial } from "./Pane";
import { Place, tabNamed, type Tab } from "./place";
import { Summary } from "./Summary";
import { Tabs } from "./Tabs";

export interface ViewProps {
  board: Board;
  path: string[];
  query: Route["query"];
}

export function NoSuchTrial() {
  return (
    <Notice tone="warning">
      These results have no such trial. <a href={link(["grid"])}>See those that they have</a>.
    </Notice>
  );
}

/** The most telling trial to set beside this one: the same task, with the other result. */
function counterpart(cell: Cell, cells: Cell[]): Cell | undefined {
  const likeness = (it: Cell) =>
    (it.task === cell.task ? 4 : 0) +
    ((it.outcome === "pass") !== (cell.outcome === "pass") ? 2 : 0) +
    (it.agent === cell.agent ? 1 : 0);
  const others = cells.filter((it) => it !== cell && hasRecord(it));
  return others.sort((a, b) => likeness(b) - likeness(a))[0];
}

function Found({ board, cell, tab, query }: Omit<ViewProps, "path"> & { cell: Cell; tab: Tab }) {
  const loaded = useTrial(board, cell);
  const record = loaded.value?.record;
  const place = new Place(["trial", ...trialPath(cell)], query);
  const replicates = board.cells
    .filter((it) => it.task === cell.task && it.agent === cell.agent)
    .sort((a, b) => a.replicate - b.replicate);
  const other = counterpart(cell, board.cells);
  const about = [
    `replicate ${cell.replicate}`,
    record?.variant && `variant ${record.variant}`,
    record?.model !== cell.agent && record?.model,
    record?.provenance !== "operator" && record?.provenance,
    record?.started.replace("T", " ").replace(/:\d\dZ$/, " UTC"),
  ];
  return (
    <>
      <header class="headline split">
        <div>
          <p class="eyebrow">
            <a href={link(["grid"])}>Trials</a> /{" "}
            <a href={link(["grid"], { q: cell.task })}>{cell.task}</a>
          </p>
          <h1>{cell.task}</h1>
          <p class="byline">
            <AgentName name={cell.agent} /> <span>{about.filter(Boolean).join(" · ")}</span>
          </p>
        </div>
        <div class="actions">
          {replicates.length > 1 && (
            <nav class="marks" aria-label="Replicates">
              <small>Replicates</small>
              {replicates.map((it) => (
                <TrialMark
                  cell={it}
                  current={it === cell}
                  href={link(["trial", ...trialPath(it), tab])}
                />
              ))}
            </nav>
          )}
          {other && (
            <a
              class="button"
              href={link(["compare", ...trialPath(cell), ...trialPath(other), tab])}
            >
              Side by side
            </a>
          )}
        </div>
      </header>
      <Summary cell={cell} trial={loaded.value} />
      <Tabs place={place} current={tab} />
      <Pane board={board} cell={cell} loaded={loaded} place={place} tab={tab} />
    </>
  );
}

export function TrialPage({ board, path, query }: ViewProps) {
  const cell = findCell(board.cells, path);
  return cell ? (
    <Found board={board} cell={cell} tab={tabNamed(path[3])} query={query} />
  ) : (
    <NoSuchTrial />
  );
}
