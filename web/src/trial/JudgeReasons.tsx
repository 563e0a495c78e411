import type { JudgedItem, Judgement } from "../data/record";
import { percent, plain, score } from "../format";
import { Badge } from "../parts/Outcome";

function Item({ item }: { item: JudgedItem }) {
  const tags = [item.kind, item.axis, item.negative && "names a fault"];
  const vote = (value: number) => (item.met === null ? score(value) : value ? "met" : "not met");
  return (
    <li>
      {item.met === null ? (
        <span class="badge void">{score(item.score)}</span>
      ) : (
        <Badge outcome={item.met ? "pass" : "fail"}>{item.met ? "Met" : "Not met"}</Badge>
      )}
      <div>
        <b>{item.name}</b> {tags.map((tag) => tag && <span class="tag">{tag}</span>)}
        {item.votes.map(({ judge, score: value, reason }) => (
          <p class="reason">
            {item.votes.length > 1 && (
              <span class="quiet">
                {judge}, {vote(value)}:{" "}
              </span>
            )}
            {plain(reason)}
          </p>
        ))}
      </div>
    </li>
  );
}

export function JudgeReasons({ judgement }: { judgement: Judgement }) {
  return (
    <>
      <p class="note">
        Model-judged, by {judgement.judges.join(", ")}.
        {judgement.agreement !== null && ` The judges agree on ${percent(judgement.agreement)}.`}
        {judgement.input_cut && " Part of what it was sent was shortened."}
      </p>
      <ul class="items" aria-label="The judge's reasons">
        {judgement.items.map((item) => (
          <Item item={item} />
        ))}
      </ul>
    </>
  );
}
