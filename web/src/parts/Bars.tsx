import { colourOf } from "../data/agents";
import type { Figure, Interval } from "../data/report";
import { percent, range } from "../format";
import { link } from "../route";

const along = (share: number) => `${share * 100}%`;

export function AgentName({ name, href }: { name: string; href?: string | null }) {
  const address = href === undefined ? link(["grid"], { agent: name }) : href;
  return (
    <span class="agent">
      <i style={{ background: colourOf(name) }} />
      {address ? <a href={address}>{name}</a> : <span>{name}</span>}
    </span>
  );
}

interface RateProps {
  agent: string;
  rate: Figure;
  interval: Interval | null;
}

/** A rate and its interval, on a track from 0 to 100%. */
export function RateBar({ agent, rate, interval }: RateProps) {
  const label = `${percent(rate)}, with a 95% interval of ${range(interval)}`;
  return (
    <span
      class="track"
      role="img"
      aria-label={label}
      title={label}
      style={{ color: colourOf(agent) }}
    >
      {interval && (
        <i class="span" style={{ left: along(interval[0]), right: along(1 - interval[1]) }} />
      )}
      {rate !== null && <i class="point" style={{ left: along(rate) }} />}
    </span>
  );
}

/** The same for a difference, from −100 to +100 points. */
export function DifferenceBar({ value, interval }: { value: Figure; interval: Interval | null }) {
  const at = (difference: number) => along((1 + difference) / 2);
  return (
    <span class="track signed" aria-hidden="true">
      {interval && <i class="span" style={{ left: at(interval[0]), right: at(-interval[1]) }} />}
      {value !== null && <i class="point" style={{ left: at(value) }} />}
    </span>
  );
}

/** Stands beside a figure, and adds nothing that the figure does not say. */
export function Meter({ share, colour }: { share: Figure; colour?: string }) {
  return (
    <span class="meter" aria-hidden="true">
      <i style={{ width: along(share ?? 0), background: colour }} />
    </span>
  );
}

/** A count of none, in line with the counts that have a meter. */
export function ZeroGauge() {
  return (
    <span class="gauge quiet">
      <span>0</span>
    </span>
  );
}
