// Documents come from the viewer, from the file itself, or from scripts beside a site's page.
import type { Context } from "./types";

function embedded(key: string): unknown {
  const text = document.getElementById(key)?.textContent;
  if (!text) throw new Error("This file is cut short. Write it again with `proctor report`.");
  return JSON.parse(text);
}

export const context = embedded("context") as Context;
export const isServed = context.mode === "served";
export const runId = new URLSearchParams(location.search).get("run") ?? context.runs?.[0]?.id ?? "";
export const runAddress = `/runs/${encodeURIComponent(runId)}`;

export async function fetchJson(address: string): Promise<unknown> {
  const response = await fetch(address).catch(() => {
    throw new Error("The viewer does not answer. Is `proctor view` still running?");
  });
  const body: unknown = await response.json();
  if (!response.ok) throw new Error((body as { error: string }).error);
  return body;
}

/** An element is whole once the parser has gone past it. */
function fromFile(key: string): Promise<unknown> {
  return new Promise<void>((resolve) => {
    const look = () => {
      const isWhole = document.getElementById(key)?.nextSibling;
      if (isWhole || document.readyState !== "loading") resolve();
      else setTimeout(look, 20);
    };
    look();
  }).then(() => embedded(key));
}

const delivered = new Map<string, string>();
Object.assign(window, { proctorDocument: (key: string, text: string) => delivered.set(key, text) });

function fromScript(key: string): Promise<unknown> {
  return new Promise<void>((resolve) => {
    const script = document.createElement("script");
    script.src = `${key}.js`;
    script.onload = script.onerror = () => {
      script.remove();
      resolve();
    };
    document.head.append(script);
  }).then((): unknown => {
    const text = delivered.get(key);
    if (text === undefined) throw new Error(`The site's ${key}.js is missing or damaged.`);
    return JSON.parse(text);
  });
}

export function loadDocument(key: string): Promise<unknown> {
  if (isServed) return fetchJson(`${runAddress}/page/${key}`);
  return context.mode === "file" ? fromFile(key) : fromScript(key);
}
