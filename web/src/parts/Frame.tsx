import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { context } from "../data/documents";

const themeKey = "proctor-theme";

// A browser may deny storage to a file, and the choice then lasts for one page.
function storedTheme(theme?: string): string | null {
  try {
    if (theme) localStorage.setItem(themeKey, theme);
    return localStorage.getItem(themeKey);
  } catch {
    return theme ?? null;
  }
}

function ThemeSwitch() {
  const [theme, setTheme] = useState(() => storedTheme());
  useLayoutEffect(() => {
    if (theme) document.documentElement.dataset.theme = theme;
  }, [theme]);
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const other = isDark ? "light" : "dark";
  const label = `Switch to ${other}`;
  return (
    <button
      class="theme"
      aria-label={label}
      title={label}
      onClick={() => setTheme(storedTheme(other))}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
      </svg>
    </button>
  );
}

interface Props {
  bar: ComponentChildren;
  wide?: boolean;
  children: ComponentChildren;
}

export function Frame({ bar, wide, children }: Props) {
  return (
    <div class={wide ? "frame wide" : "frame"}>
      <button class="skip" onClick={() => document.querySelector("main")?.focus()}>
        Skip to the content
      </button>
      <header class="bar">
        <span class="wordmark">proctor</span>
        {bar}
        <ThemeSwitch />
      </header>
      <main tabIndex={-1}>{children}</main>
      <footer>
        Written by proctor {context.version}. Every figure is that of <code>proctor report</code>.
      </footer>
    </div>
  );
}
