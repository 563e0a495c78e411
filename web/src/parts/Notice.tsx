import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";

interface Props {
  tone?: "bad" | "warning";
  children: ComponentChildren;
}

export function Notice({ tone, children }: Props) {
  return (
    <div class={`notice ${tone ?? ""}`} role={tone === "bad" ? "alert" : "note"}>
      {children}
    </div>
  );
}

/** Stands in for what is loading, or could not be loaded. */
export function Pending({ error }: { error?: string }) {
  if (error) return <Notice tone="bad">{error}</Notice>;
  return (
    <p class="pending" role="status">
      Reading…
    </p>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}

/** Keeps one malformed record from taking the page with it. */
export function Guard({ children }: { children: ComponentChildren }) {
  const error: unknown = useErrorBoundary()[0];
  if (!error) return <>{children}</>;
  return <Notice tone="bad">This part cannot be shown: its data is damaged.</Notice>;
}
