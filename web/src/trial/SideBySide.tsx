import type { Board, Cell } from "../data/types";
import { outcomeText } from "../parts/Outcome";
import { Select } from "../parts/Select";
import { findCell, link, trialLink, trialPath } from "../route";
import { Pane, useTrial } from "./Pane";
import { Place, tabNamed, type Tab } from "./place";
import { Summary } from "./Summary";
import { Tabs } from "./Tabs";
import { NoSuchTrial, type ViewProps } from "./TrialPage";

interface SideProps {
  board: Board;
  name: string;
  cell: Cell;
  place: Place;
  tab: Tab;
  choose: (cell: Cell) => void;
}

function Picker({ board, name, cell, choose }: Omit<SideProps, "place" | "tab">) {
  const ofTask = (task: string) =>
    board.cells
      .filter((it) => it.task === task)
      .sort((a, b) => a.agent.localeCompare(b.agent) || a.replicate - b.replicate);
  const chooseAmong = (cells: Cell[], wanted: (cell: Cell) => boolean) => {
    const chosen = cells.find(wanted) ?? cells[0];
    if (chosen) choose(chosen);
  };
  return (
    <div class="filters picker">
      <Select
        label={`${name} task`}
        value={cell.task}
        options={board.report.tasks.map((task) => [task.id, task.id])}
        onChange={(task) => chooseAmong(ofTask(task), (it) => it.agent === cell.agent)}
      />
      <Select
        label={`${name} trial`}
        value={cell.id}
        options={ofTask(cell.task).map((it) => [
          it.id,
          `${it.agent}, replicate ${it.replicate}: ${outcomeText(it)}`,
        ])}
        onChange={(id) => chooseAmong(board.cells, (it) => it.id === id)}
      />
      <a href={trialLink(cell)}>Open alone</a>
    </div>
  );
}

function Side({ place, tab, ...side }: SideProps) {
  const { board, name, cell } = side;
  const loaded = useTrial(board, cell);
  return (
    <section class="stack" aria-label={`${name} side`}>
      <Picker {...side} />
      <Summary cell={cell} trial={loaded.value} />
      <Pane board={board} cell={cell} loaded={loaded} place={place} tab={tab} />
    </section>
  );
}

export function SideBySide({ board, path, query }: ViewProps) {
  const left = findCell(board.cells, path);
  const right = findCell(board.cells, path.slice(3));
  if (!left || !right) return <NoSuchTrial />;
  const tab = tabNamed(path[6]);
  const pathOf = (a: Cell, b: Cell) => ["compare", ...trialPath(a), ...trialPath(b)];
  const show = (a: Cell, b: Cell) => location.assign(link([...pathOf(a, b), tab]));
  const place = (suffix: string) => new Place(pathOf(left, right), query, suffix, false);
  return (
    <>
      <header class="headline">
        <p class="eyebrow">{board.title}</p>
        <h1>Side by side</h1>
      </header>
      <Tabs place={place("")} current={tab} />
      <div class="sides">
        <Side
          board={board}
          name="Left"
          cell={left}
          place={place("")}
          tab={tab}
          choose={(it) => show(it, right)}
        />
        <Side
          board={board}
          name="Right"
          cell={right}
          place={place("2")}
          tab={tab}
          choose={(it) => show(left, it)}
        />
      </div>
    </>
  );
}
