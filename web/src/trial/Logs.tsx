import { counted, plain, size } from "../format";
import { Empty, Notice } from "../parts/Notice";
import { Sentences } from "../parts/Section";
import { FileText } from "./FileText";
import { absence, fileOf, type PaneProps } from "./place";

export function Logs({ trial, place }: PaneProps) {
  const { record } = trial;
  const isLog = (name: string) => name.endsWith(".log");
  const files = [...trial.files].sort((a, b) => +isLog(b.name) - +isLog(a.name));
  const asked = place.get("file");
  const file = asked ? fileOf(trial, asked) : (files.find((it) => it.size > 0) ?? files[0]);
  const evidence = record.checks.find((check) => check.evidence.log === file?.name)?.evidence;
  const controls = evidence?.control?.tests ?? [];
  const wasCapped = file?.name.startsWith("agent.") ? record.process?.log_cut : evidence?.log_cut;
  return (
    <div class={place.isAlone ? "logs" : "logs stacked"}>
      <nav aria-label="Files">
        {files.map(({ name, size: bytes }) => (
          <a
            href={place.link("logs", { file: name })}
            aria-current={name === file?.name ? "true" : undefined}
          >
            <span>{name}</span> <small>{size(bytes)}</small>
          </a>
        ))}
      </nav>
      <div class="stack">
        {wasCapped && (
          <Notice>
            The output ran past the cap on logs, which keep their start and their end.
          </Notice>
        )}
        {controls.length > 0 && (
          <details class="notice">
            <summary>
              Expect {counted(controls.length, "failure")} here from proctor's own must-fail tests,
              which count against nobody
            </summary>
            <Sentences items={controls.map(plain)} />
          </details>
        )}
        {file ? (
          <FileText file={file} />
        ) : (
          <Empty>{absence(trial, "No such file was stored.")}</Empty>
        )}
        <small>
          In the run: <code>{record.folder}</code>
        </small>
      </div>
    </div>
  );
}
