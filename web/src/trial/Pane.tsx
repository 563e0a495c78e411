import { useDocument, type Loaded } from "../data/hooks";
import type { Board, Cell, Trial } from "../data/types";
import { Empty, Guard, Notice, Pending } from "../parts/Notice";
import { Diff } from "./Diff";
import { FileText } from "./FileText";
import { Logs } from "./Logs";
import { absence, fileOf, type PaneProps, type Place, type Tab } from "./place";
import { ReplayPane } from "./Replay";
import { Verdict } from "./Verdict";

function Prompt({ trial }: PaneProps) {
  const prompt = fileOf(trial, "prompt.md");
  if (!prompt) return <Empty>{absence(trial, "No prompt was stored.")}</Empty>;
  return <FileText file={prompt} title="What the agent was told" />;
}

const panes = { verdict: Verdict, prompt: Prompt, replay: ReplayPane, diff: Diff, logs: Logs };

export const hasRecord = (cell: Cell) => !["missing", "damaged", "unread"].includes(cell.outcome);

export const useTrial = (board: Board, cell: Cell) =>
  useDocument<Trial>(hasRecord(cell) ? `trials/${cell.id}` : null, board.revision);

interface Props {
  board: Board;
  cell: Cell;
  loaded: Loaded<Trial>;
  place: Place;
  tab: Tab;
}

export function Pane({ board, cell, loaded: { value: trial, error }, place, tab }: Props) {
  if (cell.outcome === "missing") {
    return (
      <Notice tone="warning">
        This trial has no record: it has not run yet, or its folder is missing.{" "}
        <code>proctor resume</code> runs it.
      </Notice>
    );
  }
  if (cell.outcome === "damaged") {
    return (
      <Notice tone="bad">
        This trial is damaged: <code>{board.damaged.find((it) => it.id === cell.id)?.file}</code>{" "}
        cannot be read as its record, so no figure counts it. Restore it from a copy.
      </Notice>
    );
  }
  if (!trial) return <Pending error={error} />;
  const Shown = panes[tab];
  return (
    <div class="stack">
      {trial.withheld && (
        <Notice>
          The release withholds{" "}
          {trial.withheld === "all" ? "this task" : "this task's checks and solutions"}. The verdict
          and its numbers are kept, and other words read “withheld”.
        </Notice>
      )}
      <Guard key={`${cell.id}/${tab}`}>
        <Shown cell={cell} trial={trial} place={place} />
      </Guard>
    </div>
  );
}
