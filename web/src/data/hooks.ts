import { useEffect, useState } from "preact/hooks";
import { fetchJson, isServed, loadDocument, runAddress } from "./documents";
import type { Report } from "./report";
import type { Board } from "./types";

export interface Loaded<T> {
  value?: T;
  error?: string;
}

/** At a new revision the old value stays until the new one has come. */
function useLoaded<T>(key: string, revision: string | undefined, load: () => Promise<unknown>) {
  const [loaded, setLoaded] = useState<Loaded<T> & { key: string }>();
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setLoaded({ key, value: value as T }),
      (error: Error) => wanted && setLoaded({ key, error: error.message }),
    );
    return () => {
      wanted = false;
    };
  }, [key, revision]);
  return (loaded?.key === key ? loaded : {}) as Loaded<T>;
}

/** A null key loads nothing. */
export function useDocument<T>(key: string | null, revision?: string) {
  return useLoaded<T>(key ?? "", revision, () => (key ? loadDocument(key) : Promise.resolve()));
}

/** The viewer reads trajectories only when asked, so that a large run opens at once. */
export function useReportWithCommands(board: Board) {
  return useLoaded<Report>("ranking", board.revision, () =>
    isServed ? fetchJson(`${runAddress}/ranking`) : Promise.resolve(board.report),
  );
}

const followEvery = 1500;
const timeToDraw = 200;

/** The board, kept up to date while a viewer serves it. After an error the last one stays. */
export function useBoard(): Loaded<Board> {
  const [loaded, setLoaded] = useState<Loaded<Board>>({});
  useEffect(() => {
    let board: Board | undefined;
    let trouble: string | undefined;
    const follow = async () => {
      const before = { board, trouble };
      try {
        if (!board || (!document.hidden && (await loadDocument("revision")) !== board.revision)) {
          board = (await loadDocument("board")) as Board;
        }
        trouble = undefined;
      } catch (error) {
        trouble = (error as Error).message;
      }
      if (board !== before.board || trouble !== before.trouble) {
        setLoaded({ value: board, error: trouble });
      }
      if (isServed && board)
        setTimeout(() => void follow(), before.board ? followEvery : timeToDraw);
    };
    void follow();
  }, []);
  return loaded;
}
