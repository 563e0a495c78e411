import { assignColours, contestants } from "../data/agents";
import { context } from "../data/documents";
import type { HubPage } from "../data/types";
import { day, fraction, percent } from "../format";
import { Statement } from "../overview/Headline";
import { TrendCharts } from "../overview/Trends";
import { AgentName, RateBar } from "../parts/Bars";
import { Frame } from "../parts/Frame";
import { Prose } from "../parts/Prose";
import { link } from "../route";

function Entry({ page }: { page: HubPage }) {
  return (
    <article class="card entry">
      <div>
        <p class="eyebrow">
          {page.release ? "Release" : "Run"} · {day(page.created)}
        </p>
        <h2>
          <a href={page.href}>{page.title}</a>
        </h2>
        <Prose text={page.text} />
        <Statement lead={page.lead} agents={page.agents} />
        <p class="onward">
          <a href={page.href}>Scoreboard</a>
          <a href={page.href + link(["grid"])}>Evidence</a>
          <a href={page.href + link(["method"])}>Method, caveats and downloads</a>
        </p>
      </div>
      <div class="rates">
        {contestants(page.agents).map((agent) => (
          <>
            <AgentName
              name={agent.agent}
              href={page.href + link(["grid"], { agent: agent.agent })}
            />
            <RateBar agent={agent.agent} rate={agent.pass_rate} interval={agent.interval} />
            <span class="figure">
              <b>{percent(agent.pass_rate)}</b> <span class="quiet">{fraction(agent)}</span>
              {agent.status !== "complete" && <small>{agent.status}</small>}
            </span>
          </>
        ))}
      </div>
    </article>
  );
}

export function Hub() {
  const pages = context.pages ?? [];
  assignColours(pages.flatMap((page) => page.agents));
  return (
    <Frame
      bar={
        <nav aria-label="Views">
          <a href="index.html" aria-current="page">
            All results
          </a>
          <a href="feed.xml">RSS feed</a>
        </nav>
      }
    >
      <header class="headline">
        <h1>{context.headline}</h1>
        <Prose text={context.text} />
      </header>
      {pages.map((page) => (
        <Entry page={page} />
      ))}
      <TrendCharts trends={context.trends ?? {}} />
    </Frame>
  );
}
