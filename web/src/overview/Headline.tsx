import { contestants } from "../data/agents";
import { context, isServed } from "../data/documents";
import type { Agent, Lead } from "../data/report";
import type { Board } from "../data/types";
import { amount, counted, day, percent, range } from "../format";
import { Notice } from "../parts/Notice";
import { Prose } from "../parts/Prose";
import { link } from "../route";

/** The report's statement, its first sentence large. With nobody to lead, the one result is. */
export function Statement({ lead, agents }: { lead: Lead; agents: Agent[] }) {
  const [only] = contestants(agents);
  if (lead.why_none === "too_few_agents" && only?.attempted && only.status !== "control") {
    return (
      <p class="statement">
        <strong>
          {only.agent} passed {only.passed} of {counted(only.attempted, "task")}.
        </strong>{" "}
        That is {percent(only.pass_rate)}, with a 95% interval of {range(only.interval)}.{" "}
        {lead.statement}
      </p>
    );
  }
  const cut = lead.statement.search(/ (The lead |The smallest difference |No difference on )/);
  return (
    <p class="statement">
      <strong>{cut < 0 ? lead.statement : lead.statement.slice(0, cut)}</strong>
      {cut >= 0 && lead.statement.slice(cut)}
    </p>
  );
}

function Notices({ board }: { board: Board }) {
  const missing = board.cells.filter((cell) => cell.outcome === "missing").length;
  const withheld = new Set(board.withheld.map((it) => it.task)).size;
  return (
    <>
      {missing > 0 && (
        <Notice tone="warning">
          <a href={link(["grid"], { outcome: "missing" })}>
            {amount(missing)} of {counted(board.cells.length, "planned trial")}
          </a>{" "}
          {missing === 1 ? "has" : "have"} no record: not run yet, or missing from the run.{" "}
          {isServed && "This page follows the run as trials end."}
        </Notice>
      )}
      {board.damaged.length > 0 && (
        <Notice tone="bad">
          <a href={link(["grid"], { outcome: "damaged" })}>
            {counted(board.damaged.length, "damaged trial")}
          </a>{" "}
          cannot be read, and no figure counts {board.damaged.length === 1 ? "it" : "them"}:{" "}
          {board.damaged
            .slice(0, 3)
            .map((it) => it.file)
            .join(", ")}
          {board.damaged.length > 3 && ", and more"}.
        </Notice>
      )}
      {withheld > 0 && (
        <Notice>
          The release withholds all or part of{" "}
          <a href={link(["method"])}>{counted(withheld, "task")}</a>. Their verdicts count, and
          cannot be checked.
        </Notice>
      )}
      {!!context.files_cut && (
        <Notice>
          To stay small, this file leaves out parts of {counted(context.files_cut, "long file")},
          and marks each place. <code>proctor view</code> shows them whole.
        </Notice>
      )}
    </>
  );
}

export function Headline({ board }: { board: Board }) {
  const { report } = board;
  const days = [
    ...new Set([report.runs[0], report.runs.at(-1)].map((it) => day(it?.created ?? ""))),
  ];
  const disclosures = board.first_look ? 0 : report.disclosures.length;
  const facts = [
    context.headline && board.title,
    counted(board.cells.length, "trial"),
    report.runs.length > 1 && counted(report.runs.length, "run"),
    days.join(" to "),
  ];
  return (
    <header class="headline">
      <p class="eyebrow">{facts.filter(Boolean).join(" · ")}</p>
      <h1>{context.headline || board.title}</h1>
      <Prose text={context.text} />
      <div class="lead">
        <Statement lead={report.lead} agents={report.agents} />
        <p class="onward">
          <a href={link(["grid"])}>Open the trials</a>
          <a href={link(["method"])}>
            {disclosures > 0 ? counted(disclosures, "disclosure") : "Caveats"}
          </a>
        </p>
      </div>
      <Notices board={board} />
    </header>
  );
}
