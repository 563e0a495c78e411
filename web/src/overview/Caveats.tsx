import type { Report } from "../data/report";
import { Empty } from "../parts/Notice";
import { Section, Sentences } from "../parts/Section";

export function Caveats({ report, id }: { report: Report; id?: string }) {
  return (
    <Section id={id} title="Caveats" about="What you must know to weigh the figures.">
      <div class="cards halves">
        <div class="card padded">
          <h3>Disclosures</h3>
          <Sentences items={report.disclosures.map((it) => it.text)} />
          {report.disclosures.length === 0 && <Empty>There is nothing to disclose.</Empty>}
        </div>
        <div class="card padded">
          <h3>Limits</h3>
          <Sentences items={report.limits} />
        </div>
      </div>
    </Section>
  );
}
