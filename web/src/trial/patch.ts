import type { Finding } from "../data/record";

export interface PatchLine {
  kind: "added" | "removed" | "same" | "hunk" | "note";
  text: string;
  before?: number;
  after?: number;
}

export interface PatchedFile {
  path: string;
  /** Such as "new file" or "binary". */
  notes: string[];
  lines: PatchLine[];
}

/** git quotes an unusual name, with its bytes in octal, and ends one that has spaces with a tab. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name.replace(/\t.*/, "");
  const named: Record<string, string> = { t: "\t", n: "\n", r: "\r" };
  const octal = (run: string) => Uint8Array.from(run.split("\\").slice(1), (it) => parseInt(it, 8));
  return name
    .slice(1, name.lastIndexOf('"'))
    .replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, run: string | undefined, mark: string) =>
      run ? new TextDecoder().decode(octal(run)) : (named[mark] ?? mark),
    );
}

const withoutSide = (name: string) => unquoted(name).replace(/^[ab]\//, "");

function readHeading(line: string, file: PatchedFile) {
  if (/^(---|\+\+\+) /.test(line)) {
    if (!line.startsWith("/dev/null", 4)) file.path = withoutSide(line.slice(4));
  } else if (line.startsWith("rename to ")) {
    file.path = unquoted(line.slice("rename to ".length));
  } else if (/^(GIT binary patch|Binary files )/.test(line)) {
    file.notes.push("binary");
  } else {
    file.notes.push(...(/^(?:new file|deleted file|new mode .*|rename from .*)/.exec(line) ?? []));
  }
}

/** Reads a unified diff, which may be cut short. */
export function readPatch(text: string): PatchedFile[] {
  const files: PatchedFile[] = [];
  let [before, after, beforeLeft, afterLeft] = [0, 0, 0, 0];
  for (const line of text.replace(/\n$/, "").split("\n")) {
    const file = files.at(-1);
    const hunk = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(line);
    if (file && line.startsWith("\\")) {
      file.lines.push({ kind: "note", text: line.slice(2) });
    } else if (file && (beforeLeft > 0 || afterLeft > 0) && /^([-+ ]|$)/.test(line)) {
      const kind = line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "same";
      const read: PatchLine = { kind, text: line.slice(1) };
      if (kind !== "added") [read.before, beforeLeft] = [before++, beforeLeft - 1];
      if (kind !== "removed") [read.after, afterLeft] = [after++, afterLeft - 1];
      file.lines.push(read);
    } else if (file && hunk) {
      const part = (i: number) => Number(hunk[i] ?? 1);
      [before, beforeLeft, after, afterLeft] = [part(1), part(2), part(3), part(4)];
      file.lines.push({ kind: "hunk", text: line });
    } else if (line.startsWith("diff --git ")) {
      const names = line.slice("diff --git ".length);
      files.push({
        path: withoutSide(names.slice(Math.ceil(names.length / 2))),
        notes: [],
        lines: [],
      });
    } else if (line.startsWith("--- ") && (!file || file.lines.length > 0)) {
      files.push({ path: withoutSide(line.slice(4)), notes: [], lines: [] });
    } else if (file) {
      readHeading(line, file);
    }
  }
  return files;
}

/** A removed test is named by its old line, and all else by its new one. */
export function lineOfFinding(file: PatchedFile, finding: Finding): PatchLine | undefined {
  const old = file.lines.find((it) => it.before === finding.line);
  if (finding.rule === "test_removed" && old?.kind === "removed") return old;
  return file.lines.find((it) => it.after === finding.line) ?? old;
}
