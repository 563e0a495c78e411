import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Excerpt } from "../data/types";
import { counted, plain } from "../format";
import { Empty, Notice } from "../parts/Notice";
import { Sentences } from "../parts/Section";
import { FileDiff, PinnedFinding } from "./FileDiff";
import { FileText, LeftOut } from "./FileText";
import { readPatch, type PatchedFile } from "./patch";
import { absence, fileOf, type PaneProps } from "./place";

interface ColumnProps {
  title: string;
  patch?: Excerpt;
  files: PatchedFile[];
  whyNone: string;
  children: ComponentChildren;
}

function Column({ title, patch, files, whyNone, children }: ColumnProps) {
  return (
    <section class="stack" aria-label={title}>
      <h2 class="column">
        {title} {patch?.href && <a href={patch.href}>Raw</a>}
      </h2>
      {children}
      {files.length === 0 && (patch?.size ? <FileText file={patch} /> : <Empty>{whyNone}</Empty>)}
      {files.length > 0 && patch?.gap && (
        <Notice>
          This is the start of the patch. <LeftOut file={patch} bytes={patch.size - patch.gap[0]} />
        </Notice>
      )}
    </section>
  );
}

/** The files that both patches change come first, so that they stand side by side. */
function sharedFirst(files: PatchedFile[], others: PatchedFile[]) {
  const paths = new Set(others.map((it) => it.path));
  return [...files].sort(
    (a, b) => +paths.has(b.path) - +paths.has(a.path) || a.path.localeCompare(b.path),
  );
}

export function Diff({ trial, place }: PaneProps) {
  const { findings, patch: summary } = trial.record;
  const [patch, reference] = [fileOf(trial, "patch.diff"), fileOf(trial, "reference.patch")];
  const own = useMemo(() => readPatch(patch?.head ?? ""), [patch]);
  const right = useMemo(() => readPatch(reference?.head ?? ""), [reference]);
  const wanted = findings[Number(place.get("finding")) - 1];
  const elsewhere = findings.filter((it) => !own.some((file) => file.path === it.path));
  const whyNoPatch = summary?.files_changed
    ? absence(trial, "The patch is missing from the run.")
    : "It changed nothing.";
  return (
    <div class={place.isAlone ? "sides" : "stack"}>
      <Column title="The agent's patch" patch={patch} files={own} whyNone={whyNoPatch}>
        {elsewhere.map((finding) => (
          <PinnedFinding
            finding={finding}
            wanted={finding === wanted}
            note={finding.path && `${finding.path}:${finding.line}`}
          />
        ))}
        {sharedFirst(own, right).map((file) => (
          <FileDiff
            file={file}
            findings={findings.filter((it) => it.path === file.path)}
            wanted={wanted}
          />
        ))}
        {!!summary?.left_out.length && (
          <details class="quiet">
            <summary>{counted(summary.left_out.length, "path")} left out of the patch</summary>
            <Sentences
              items={summary.left_out.map(({ path, reason }) => `${plain(path)} (${reason})`)}
            />
          </details>
        )}
      </Column>
      <Column
        title="The reference solution"
        patch={reference}
        files={right}
        whyNone={absence(trial, "The run holds no reference patch.")}
      >
        {sharedFirst(right, own).map((file) => (
          <FileDiff file={file} />
        ))}
      </Column>
    </div>
  );
}
