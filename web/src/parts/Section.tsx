import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { link, useRoute } from "../route";

interface Props {
  title: string;
  /** Its name in a link to the overview. */
  id?: string;
  about?: ComponentChildren;
  control?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, id, about, control, children }: Props) {
  const section = useRef<HTMLElement>(null);
  const isWanted = useRoute().query.at === id && id !== undefined;
  useEffect(() => {
    if (isWanted) section.current?.scrollIntoView();
  }, [isWanted]);
  return (
    <section class="section" ref={section} aria-label={title}>
      <header>
        <div>
          <h2>{id ? <a href={link([""], { at: id })}>{title}</a> : title}</h2>
          {about && <p>{about}</p>}
        </div>
        {control}
      </header>
      {children}
    </section>
  );
}

/** Too wide a table scrolls by itself, from the keyboard too. */
export function Table({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="card scroller" tabIndex={0} role="group" aria-label={label}>
      <table aria-label={label}>{children}</table>
    </div>
  );
}

/** A heading that starts with "#" is over figures, and so stands at the right. */
export function Head({ columns }: { columns: string[] }) {
  return (
    <thead>
      <tr>
        {columns.map((name) => (
          <th scope="col" class={name.startsWith("#") ? "figure" : undefined}>
            {name.replace(/^#/, "")}
          </th>
        ))}
      </tr>
    </thead>
  );
}

export function Sentences({ items }: { items: string[] }) {
  return (
    <ul class="sentences">
      {items.map((text) => (
        <li>{text}</li>
      ))}
    </ul>
  );
}
