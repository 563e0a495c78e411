import type { Cell, Excerpt, Trial } from "../data/types";
import { amendQuery, link, type Query, type Route } from "../route";

export const tabs = {
  verdict: "Verdict",
  prompt: "Prompt",
  replay: "Replay",
  diff: "Diff",
  logs: "Logs",
};
export type Tab = keyof typeof tabs;

export const tabNamed = (name = ""): Tab => (Object.hasOwn(tabs, name) ? (name as Tab) : "verdict");

/** Where one trial's pane is in the address. Side by side, each has keys of its own. */
export class Place {
  constructor(
    private readonly path: (string | number)[],
    private readonly query: Route["query"],
    private readonly suffix = "",
    readonly isAlone = true,
  ) {}

  get(key: string) {
    return this.query[key + this.suffix];
  }

  set(changes: Query) {
    amendQuery(this.own(changes));
  }

  link(tab: Tab, query: Query = {}) {
    return link([...this.path, tab], this.own(query));
  }

  private own(query: Query): Query {
    return Object.fromEntries(Object.entries(query).map(([key, it]) => [key + this.suffix, it]));
  }
}

export interface PaneProps {
  cell: Cell;
  trial: Trial;
  place: Place;
}

export const fileOf = (trial: Trial, name: string): Excerpt | undefined =>
  trial.files.find((file) => file.name === name);

/** Why a file is not there. */
export const absence = (trial: Trial, otherwise: string) =>
  trial.withheld ? "The release withholds this." : otherwise;
