// Figures in the words of src/report/figures.cpp. What is not known is a dash.
import type { CostTotal, Figure, Interval, Passes } from "./data/report";

export const none = "–";

/** An exact half goes to the even digit, as it does in the report's tables. */
function fixed(value: number, places: number): string {
  const exact = value.toFixed(places + 30);
  const isHalfAboveEven = /[02468]\.?50{29}$/.test(exact);
  return isHalfAboveEven ? exact.slice(0, -30).replace(/\.$/, "") : value.toFixed(places);
}

export const percent = (share: Figure) => (share === null ? none : `${fixed(share * 100, 0)}%`);

export const range = (interval: Interval | null) =>
  interval ? `${fixed(interval[0] * 100, 0)}–${percent(interval[1])}` : none;

export const fraction = (passes: Pick<Passes, "passed" | "attempted">) =>
  passes.attempted > 0 ? `${passes.passed} of ${passes.attempted}` : none;

export const amount = (value: Figure) =>
  value === null ? none : value.toLocaleString("en", { maximumFractionDigits: 1 });

export const counted = (count: number, noun: string) =>
  `${amount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A difference of shares, in percentage points. */
export function points(difference: Figure): string {
  if (difference === null) return none;
  if (Math.abs(difference) < 0.0005) return "0.0";
  return (difference > 0 ? "+" : "−") + fixed(Math.abs(difference) * 100, 1);
}

export const pValue = (p: number) => (p < 0.0001 ? p.toExponential(1) : `${+p.toPrecision(2)}`);

/** A scorecard's halves go up. */
export const score = (value: Figure, outOf = 1) =>
  value === null ? "missing" : (value + 1e-9).toFixed(outOf < 10 ? 2 : 1);

export function duration(seconds: Figure): string {
  if (seconds === null) return none;
  if (seconds < 9.95) return `${fixed(seconds, 1)}s`;
  const whole = Math.round(seconds);
  const two = (part: number) => `${Math.floor(part) % 60}`.padStart(2, "0");
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m ${two(whole)}s`;
  return `${Math.floor(whole / 3600)}h ${two(whole / 60)}m`;
}

export const dollars = (usd: Figure) =>
  usd === null ? none : `$${fixed(usd, usd > 0 && usd < 0.1 ? 4 : 2)}`;

/** `usd` is the total, or a figure that follows from it. */
export function cost(total: CostTotal, usd = total.usd): string {
  if (Object.keys(total.bases).length === 0) return none;
  if (total.usd === null) return "unknown";
  return (total.lower_bound && usd !== null ? "at least " : "") + dollars(usd);
}

export const costBases = (total: CostTotal) =>
  Object.keys(total.bases)
    .filter((basis) => basis !== "unavailable")
    .map((basis) =>
      basis === "unverified" && total.unverified_usd !== null
        ? `${dollars(total.unverified_usd)} unverified`
        : basis,
    )
    .join(", ");

export function size(bytes: number): string {
  if (bytes < 1000) return counted(bytes, "byte");
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), 3);
  return `${amount(bytes / 1000 ** power)} ${"kMG".charAt(power - 1)}B`;
}

export const day = (time: string) => time.slice(0, 10);

/** "no_patch" as "no patch". */
export const spaced = (word: string) => word.replaceAll("_", " ").replace(/^rubric:/, "rubric: ");

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** Drops a terminal's colours, and shows other control characters as their symbols. */
export const plain = (text: string) =>
  text
    .replace(/\p{Cc}\[[\d;]*[mK]/gu, (code) => (code.startsWith("\x1b") ? "" : code))
    .replace(/\r(?=\n)/g, "")
    .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (mark) => {
      const code = mark.charCodeAt(0);
      return code < 32 ? String.fromCharCode(0x2400 + code) : `\\u{${code.toString(16)}}`;
    });
