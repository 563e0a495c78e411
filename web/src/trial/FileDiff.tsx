import { useEffect, useRef, useState } from "preact/hooks";
import type { Finding } from "../data/record";
import { amount, plain } from "../format";
import { FindingNote } from "./FindingNote";
import { lineOfFinding, type PatchedFile, type PatchLine } from "./patch";

const linesAtFirst = 400;
const signs = { added: "+", removed: "−", same: "", hunk: "", note: "" };

export function PinnedFinding({
  finding,
  wanted,
  note,
}: {
  finding: Finding;
  wanted: boolean;
  note?: string;
}) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (wanted) box.current?.scrollIntoView({ block: "center" });
  }, [wanted]);
  return (
    <div class="pinned" ref={box}>
      <FindingNote finding={finding} />
      {note && <small>{plain(note)}</small>}
    </div>
  );
}

interface Props {
  file: PatchedFile;
  findings?: Finding[];
  wanted?: Finding;
}

export function FileDiff({ file, findings = [], wanted }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  const places = findings.map((finding) => ({ finding, line: lineOfFinding(file, finding) }));
  const lastPinned = Math.max(
    0,
    ...places.map(({ line }) => (line ? file.lines.indexOf(line) : 0)),
  );
  const lines = showsAll ? file.lines : file.lines.slice(0, lastPinned + linesAtFirst);
  const pinnedAt = (line?: PatchLine) =>
    places
      .filter((it) => it.line === line)
      .map(({ finding }) => (
        <PinnedFinding
          finding={finding}
          wanted={finding === wanted}
          note={line ? undefined : `At line ${finding.line}.`}
        />
      ));
  return (
    <section class="card panel diff" aria-label={file.path}>
      <header>
        <h3>
          <code>{plain(file.path)}</code>
        </h3>
        <small>{plain(file.notes.join(" · "))}</small>
      </header>
      {pinnedAt(undefined)}
      {lines.map((line) => (
        <>
          <div class={`line ${line.kind}`}>
            <span>{line.before}</span>
            <span>{line.after}</span>
            <span>{signs[line.kind]}</span>
            <code>{plain(line.text)}</code>
          </div>
          {pinnedAt(line)}
        </>
      ))}
      {lines.length < file.lines.length && (
        <p class="gap">
          <button onClick={() => setShowsAll(true)}>
            Show all {amount(file.lines.length)} lines
          </button>
        </p>
      )}
    </section>
  );
}
