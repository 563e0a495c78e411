import { plot, type PlotOptions } from "@observablehq/plot";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { percent } from "../format";

export const rateAxis = { domain: [0, 1], tickFormat: percent, tickSize: 0, grid: true };

interface Props {
  label: string;
  options: (width: number) => PlotOptions;
}

/** A plot that is drawn again to fit its box. */
export function Chart({ label, options }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(box.current?.clientWidth ?? 0));
    observer.observe(box.current!);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0) return;
    const style = { font: "inherit", overflow: "visible" };
    box.current?.replaceChildren(plot({ width, style, ...options(width) }));
  }, [width, options]);
  return <div class="chart" role="img" aria-label={label} ref={box} />;
}
