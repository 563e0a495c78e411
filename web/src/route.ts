// Every view lives in the address's fragment, so that its link works from a file too.
import { useLayoutEffect, useState } from "preact/hooks";
import type { Cell } from "./data/types";

export type Query = Record<string, string | number | undefined>;

export interface Route {
  path: string[];
  query: Record<string, string | undefined>;
}

export function link(path: (string | number)[], query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  const search = new URLSearchParams(given.map(([key, value]) => [key, `${value}`])).toString();
  return `#/${path.map(encodeURIComponent).join("/")}${search && "?"}${search}`;
}

export const trialPath = (cell: Cell) => [cell.task, cell.agent, cell.replicate];
export const trialLink = (cell: Cell) => link(["trial", ...trialPath(cell)]);

export const findCell = (cells: Cell[], [task, agent, replicate]: string[]) =>
  cells.find((it) => it.task === task && it.agent === agent && `${it.replicate}` === replicate);

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function currentRoute(): Route {
  const [path = "", ...search] = location.hash.replace(/^#\/?/, "").split("?");
  const query = Object.fromEntries(new URLSearchParams(search.join("?")));
  return { path: path.split("/").map(decoded), query };
}

/** Changes the query, and adds nothing to the history. */
export function amendQuery(changes: Query) {
  const { path, query } = currentRoute();
  history.replaceState(null, "", link(path, { ...query, ...changes }));
  dispatchEvent(new Event("hashchange"));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    const update = () => setRoute(currentRoute());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}
