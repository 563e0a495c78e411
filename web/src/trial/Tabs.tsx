import { tabs, type Place, type Tab } from "./place";

export function Tabs({ place, current }: { place: Place; current: Tab }) {
  return (
    <nav class="tabs" aria-label="Parts of a trial">
      {Object.entries(tabs).map(([tab, title]) => (
        <a href={place.link(tab as Tab)} aria-current={tab === current ? "page" : undefined}>
          {title}
        </a>
      ))}
    </nav>
  );
}
