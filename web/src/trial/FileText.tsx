import { useState } from "preact/hooks";
import { isServed } from "../data/documents";
import type { Excerpt } from "../data/types";
import { plain, size } from "../format";
import { Empty, Notice } from "../parts/Notice";
import { Panel } from "./Panel";

const pieceSize = 128 * 1024;

/** Says how much is left out, and where to find it. */
export function LeftOut({ file, bytes }: { file: Excerpt; bytes: number }) {
  return file.href ? (
    <span>
      {size(bytes)} more is in the <a href={file.href}>whole file</a>.
    </span>
  ) : (
    <span>
      {size(bytes)} left out here. <code>proctor view</code> shows the whole file.
    </span>
  );
}

/** The bytes of a gap that have been fetched from the viewer, from each of its ends. */
function useGap({ gap, href }: Excerpt) {
  const nothing = new Uint8Array();
  const [got, setGot] = useState({ start: nothing, end: nothing });
  const [state, setState] = useState<"idle" | "busy" | "failed">("idle");
  const from = (gap?.[0] ?? 0) + got.start.length;
  const to = (gap?.[1] ?? 0) - got.end.length;
  const fetchPiece = async (side: "start" | "end") => {
    const count = Math.min(pieceSize, to - from);
    const first = side === "start" ? from : to - count;
    const response = await fetch(`${href}/${first}/${first + count}`);
    if (!response.ok) throw new Error(response.statusText);
    const piece = new Uint8Array(await response.arrayBuffer());
    const joined = side === "start" ? [...got.start, ...piece] : [...piece, ...got.end];
    setGot({ ...got, [side]: Uint8Array.from(joined) });
  };
  const extend = (side: "start" | "end") => {
    if (state === "busy") return;
    setState("busy");
    fetchPiece(side).then(
      () => setState("idle"),
      () => setState("failed"),
    );
  };
  return { ...got, left: to - from, extend, failed: state === "failed" };
}

const decode = (bytes: Uint8Array) => new TextDecoder().decode(bytes);

function Body({ file }: { file: Excerpt }) {
  const { start, end, left, extend, failed } = useGap(file);
  if (file.size === 0) return <Empty>It is empty.</Empty>;
  if (left === 0) {
    return <pre>{plain(file.head + decode(Uint8Array.from([...start, ...end])) + file.tail)}</pre>;
  }
  const [head, tail] = [file.head + decode(start), decode(end) + file.tail];
  return (
    <>
      {head && (
        <pre class="bounded" tabIndex={0}>
          {plain(head)}
        </pre>
      )}
      <p class="gap">
        <LeftOut file={file} bytes={left} />
        {isServed && <button onClick={() => extend("start")}>More of the start</button>}
        {isServed && <button onClick={() => extend("end")}>More of the end</button>}
      </p>
      {failed && <Notice tone="bad">The viewer does not answer.</Notice>}
      {tail && (
        <div class="bounded from-end" tabIndex={0}>
          <pre>{plain(tail)}</pre>
        </div>
      )}
    </>
  );
}

export function FileText({ file, title }: { file: Excerpt; title?: string }) {
  const aside = (
    <small>
      {size(file.size)}{" "}
      {file.href && (
        <>
          · <a href={file.href}>Raw</a>
        </>
      )}
    </small>
  );
  return (
    <Panel title={title ?? file.name} aside={aside}>
      <Body key={file.href} file={file} />
    </Panel>
  );
}
