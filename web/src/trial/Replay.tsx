import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useDocument } from "../data/hooks";
import type { Replay } from "../data/types";
import { amount, plain } from "../format";
import { Empty, Notice, Pending } from "../parts/Notice";
import { absence, type PaneProps, type Place } from "./place";
import { clock, speakerOf, StepDetail } from "./StepDetail";
import { gistOf, notesOf, readSteps, type Step } from "./steps";

const stepsListed = 200;
const playEvery = 1200;

interface Position {
  steps: Step[];
  current: number;
  go: (step: number) => void;
}

function Controls({ steps, current, go }: Position) {
  const [playing, setPlaying] = useState(false);
  const last = steps.length;
  useEffect(() => {
    if (!playing) return;
    if (current >= last) return setPlaying(false);
    const timer = setTimeout(() => go(current + 1), playEvery);
    return () => clearTimeout(timer);
  }, [playing, current]);
  const play = () => {
    if (!playing && current >= last) go(1);
    setPlaying(!playing);
  };
  return (
    <div class="controls">
      <button onClick={play}>{playing ? "Pause" : "Play"}</button>
      <button onClick={() => go(current - 1)} aria-disabled={current <= 1}>
        Back
      </button>
      <button onClick={() => go(current + 1)} aria-disabled={current >= last}>
        Next
      </button>
      <input
        type="range"
        aria-label="Step"
        min={1}
        max={last}
        value={current}
        onInput={(it) => go(it.currentTarget.valueAsNumber)}
      />
      <span role="status">
        Step {amount(current)} of {amount(last)}
      </span>
    </div>
  );
}

function StepList({ steps, current, go }: Position) {
  const list = useRef<HTMLOListElement>(null);
  const first = Math.floor((current - 1) / stepsListed) * stepsListed;
  useEffect(() => {
    const [box, item] = [
      list.current,
      list.current?.querySelector("[aria-current]")?.parentElement,
    ];
    if (
      box &&
      item &&
      (item.offsetTop < box.scrollTop ||
        item.offsetTop + item.offsetHeight > box.scrollTop + box.clientHeight)
    ) {
      box.scrollTop = item.offsetTop - box.clientHeight / 2;
    }
  }, [current]);
  return (
    <ol class="card steps" aria-label="Steps" ref={list}>
      {steps.slice(first, first + stepsListed).map((step) => (
        <li>
          <button
            tabIndex={-1}
            aria-current={step.number === current ? "step" : undefined}
            onClick={() => go(step.number)}
          >
            <span class="quiet">{step.number}</span>
            <b>
              {plain(step.tools[0]?.name ?? speakerOf(step))}
              {step.tools.some((tool) => tool.results.some((it) => it.failed)) && (
                <span class="tag bad">error</span>
              )}
            </b>
            <span class="quiet">{clock(step.at)}</span>
            <code>{plain(gistOf(step))}</code>
          </button>
        </li>
      ))}
    </ol>
  );
}

function Player({ steps, place }: { steps: Step[]; place: Place }) {
  const within = (step: number) => Math.min(Math.max(Math.floor(step) || 1, 1), steps.length);
  const current = within(Number(place.get("step")));
  const position = { steps, current, go: (step: number) => place.set({ step: within(step) }) };
  const showsAll = place.get("steps") === "all";
  return (
    <>
      <div class="tally">
        {!showsAll && <Controls {...position} />}
        <button onClick={() => place.set({ steps: showsAll ? "" : "all" })}>
          {showsAll ? "Step by step" : "Read it all"}
        </button>
      </div>
      {showsAll ? (
        steps.map((step) => <StepDetail step={step} />)
      ) : (
        <div class={place.isAlone ? "replay" : "replay stacked"}>
          <StepList {...position} />
          <StepDetail step={steps[current - 1]!} />
        </div>
      )}
    </>
  );
}

export function ReplayPane({ cell, trial, place }: PaneProps) {
  const { value: replay, error } = useDocument<Replay>(
    `trials/${cell.id}/replay`,
    trial.record.folder,
  );
  const steps = useMemo(() => readSteps(replay?.trajectory), [replay]);
  if (!replay) return <Pending error={error} />;
  if (replay.state === "damaged")
    return <Notice tone="bad">The trajectory is damaged, and cannot be replayed.</Notice>;
  if (replay.state === "left_out") {
    return (
      <Notice>
        The trajectory is too long for this page, and is left out. It is{" "}
        <code>trajectory.json</code> in the trial's folder.
      </Notice>
    );
  }
  if (steps.length === 0) {
    return (
      <Empty>
        {absence(trial, "No model's steps were recorded.")}{" "}
        <a href={place.link("logs")}>See the logs</a>.
      </Empty>
    );
  }
  return (
    <>
      {replay.state === "shortened" && (
        <Notice>
          The middles of long texts are left out here. <code>proctor view</code> shows them.
        </Notice>
      )}
      {notesOf(replay.trajectory) && <Notice>{notesOf(replay.trajectory)}</Notice>}
      <Player steps={steps} place={place} />
    </>
  );
}
