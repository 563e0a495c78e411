import type { Finding } from "../data/record";
import { plain, spaced } from "../format";
import { Badge } from "../parts/Outcome";

export function FindingNote({ finding, href }: { finding: Finding; href?: string }) {
  const where = `${plain(finding.path)}:${finding.line}`;
  return (
    <div class="finding">
      <Badge outcome={finding.fatal ? "fail" : "void"}>
        {finding.fatal ? "Fatal" : "Not fatal"}
      </Badge>
      <span>
        <b>{spaced(finding.rule)}</b>: {plain(finding.message)}
      </span>
      {href && finding.path && (
        <a href={href}>
          <code>{where}</code>
        </a>
      )}
    </div>
  );
}
