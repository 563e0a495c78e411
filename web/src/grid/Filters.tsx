import { useEffect, useRef } from "preact/hooks";
import { everyAgent } from "../data/agents";
import type { Board } from "../data/types";
import { capitalised, spaced } from "../format";
import { outcomes } from "../parts/Outcome";
import { Select } from "../parts/Select";
import { amendQuery, link, type Route } from "../route";
import { groupFields, groupsOf } from "./filter";

function useSlashToSearch() {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const listen = (event: KeyboardEvent) => {
      if (event.key !== "/" || event.target === input.current) return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
  return input;
}

export function Filters({ board, query }: { board: Board; query: Route["query"] }) {
  const search = useSlashToSearch();
  const agents = everyAgent(board.report);
  const sorted = (all: string[]) => [...new Set(all)].sort();
  const choices: [string, string[]][] = [
    ["outcome", ["not-passed", ...outcomes.filter((it) => it !== "unread")]],
    ["agent", agents.map((it) => it.agent)],
    ["cause", sorted(agents.flatMap((it) => Object.keys(it.failures.causes)))],
    ...groupFields.map((field): [string, string[]] => [
      field,
      sorted(board.report.tasks.flatMap((task) => groupsOf(task, field))),
    ]),
  ];
  const textOf = (field: string, value: string) => {
    if (field === "outcome") return capitalised(value.replace("-", " "));
    return field === "cause" ? capitalised(spaced(value)) : value;
  };
  return (
    <div class="filters" role="search">
      <input
        ref={search}
        type="search"
        aria-label="Search"
        placeholder="Search ( / )"
        value={query.q ?? ""}
        onInput={(it) => amendQuery({ q: it.currentTarget.value })}
      />
      {choices.map(
        ([field, values]) =>
          (values.length > 1 || query[field]) && (
            <Select
              label={capitalised(field)}
              value={query[field] ?? ""}
              options={[
                ["", query[field] ? `Any ${field}` : capitalised(field)],
                ...values.map((it): [string, string] => [it, textOf(field, it)]),
              ]}
              onChange={(value) => amendQuery({ [field]: value })}
            />
          ),
      )}
      {Object.keys(query).length > 0 && <a href={link(["grid"])}>Clear</a>}
    </div>
  );
}
