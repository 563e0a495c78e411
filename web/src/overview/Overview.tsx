import { contestants } from "../data/agents";
import { context } from "../data/documents";
import type { Board } from "../data/types";
import { Section } from "../parts/Section";
import type { Route } from "../route";
import { Caveats } from "./Caveats";
import { Commands } from "./Commands";
import { Failures } from "./Failures";
import { Groups } from "./Groups";
import { Headline } from "./Headline";
import { AttendedTable, MainTable } from "./MainTable";
import { OtherMetrics } from "./OtherMetrics";
import { Pairs } from "./Pairs";
import { Robustness } from "./Robustness";
import { Scorecards } from "./Scorecards";
import { TradeOffs } from "./TradeOffs";
import { TrendCharts } from "./Trends";

export function Overview({ board, query }: { board: Board; query: Route["query"] }) {
  const { report } = board;
  const { agents, vendor_submitted: vendors, attended } = report;
  const ranked = contestants(agents);
  const tested = contestants([...agents, ...vendors, ...attended]);

  return (
    <>
      <Headline board={board} />
      {agents.length > 0 && (
        <Section
          id="scoreboard"
          title="Scoreboard"
          about="Each task's first trial. The band is the 95% interval: where the true rate may well lie."
        >
          <MainTable label="Main table" agents={agents} tokens={board.tokens} />
        </Section>
      )}
      {vendors.length > 0 && (
        <Section
          id="vendors"
          title="Vendor-submitted results"
          about="Not ranked until an operator reproduces them."
        >
          <MainTable label="Vendors' table" agents={vendors} tokens={board.tokens} />
        </Section>
      )}
      {attended.length > 0 && (
        <Section
          id="attended"
          title="Attended trials"
          about="A person could help, so these are not ranked."
        >
          <AttendedTable agents={attended} />
        </Section>
      )}
      <TradeOffs agents={ranked.filter((it) => it.status !== "control")} />
      <Groups report={report} agents={ranked} field={query.by ?? context.by} />
      {board.first_look ? (
        <p class="pending" role="status">
          Reading the later replicates…
        </p>
      ) : (
        <>
          <Robustness agents={ranked} />
          <Pairs pairs={report.pairs} />
          <Failures report={report} agents={tested} />
          <Commands board={board} />
          <Scorecards revision={board.revision} />
          <TrendCharts trends={report.trends} id="trends" />
          <OtherMetrics agents={ranked} />
          <Caveats report={report} id="caveats" />
        </>
      )}
    </>
  );
}
