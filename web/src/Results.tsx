import { useLayoutEffect, useRef } from "preact/hooks";
import { assignColours } from "./data/agents";
import { context, runId } from "./data/documents";
import { useBoard } from "./data/hooks";
import type { Board } from "./data/types";
import { Grid } from "./grid/Grid";
import { Method } from "./Method";
import { Overview } from "./overview/Overview";
import { Frame } from "./parts/Frame";
import { Guard, Notice, Pending } from "./parts/Notice";
import { Select } from "./parts/Select";
import { link, useRoute, type Route } from "./route";
import { SideBySide } from "./trial/SideBySide";
import { TrialPage } from "./trial/TrialPage";

const views = { "": "Overview", grid: "Trials", method: "Method" };

function View({ board, route }: { board: Board; route: Route }) {
  const [view, ...path] = route.path;
  if (view === "grid") return <Grid board={board} query={route.query} />;
  if (view === "trial") return <TrialPage board={board} path={path} query={route.query} />;
  if (view === "compare") return <SideBySide board={board} path={path} query={route.query} />;
  if (view === "method") return <Method board={board} />;
  return <Overview board={board} query={route.query} />;
}

function Navigation({ view }: { view: string }) {
  const current = view === "trial" || view === "compare" ? "grid" : view;
  const runs = context.runs ?? [];
  return (
    <>
      <nav aria-label="Views">
        {context.mode === "site" && <a href="../../index.html">All results</a>}
        {Object.entries(views).map(([name, title]) => (
          <a href={link([name])} aria-current={name === current ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
      {runs.length > 1 && (
        <Select
          label="Run"
          value={runId}
          options={runs.map((run) => [run.id, run.name])}
          onChange={(id) => location.assign(`?run=${id}`)}
        />
      )}
    </>
  );
}

/** A new view starts at its top, with the keyboard there too. */
function useArrival(route: Route, board: Board | undefined) {
  const [view = "", ...rest] = route.path;
  const subject = view === "trial" ? rest.slice(0, 3).join(" · ") : "";
  const place = `${view}/${subject}`;
  const first = useRef(true);
  useLayoutEffect(() => {
    if (!first.current) {
      document.querySelector("main")?.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    first.current = false;
  }, [place]);
  useLayoutEffect(() => {
    if (board) document.title = subject || context.headline || board.title;
  }, [subject, board]);
}

export function Results() {
  const route = useRoute();
  const { value: board, error } = useBoard();
  useArrival(route, board);
  if (board) {
    const { agents, vendor_submitted, attended } = board.report;
    assignColours([...agents, ...vendor_submitted, ...attended]);
  }
  return (
    <Frame bar={<Navigation view={route.path[0] ?? ""} />} wide={route.path[0] === "compare"}>
      {board && error && <Notice tone="bad">{error}</Notice>}
      <Guard key={route.path[0]}>
        {board ? <View board={board} route={route} /> : <Pending error={error} />}
      </Guard>
    </Frame>
  );
}
