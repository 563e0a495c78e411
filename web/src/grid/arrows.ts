const marksIn = (element: Element | null | undefined) => [
  ...(element?.querySelectorAll<HTMLElement>(".mark") ?? []),
];

/** The grid is one stop for Tab, and the arrow keys move within it. */
export function moveByArrow(event: KeyboardEvent) {
  const from = event.target as HTMLElement;
  const row = from.closest("tr");
  const marks = marksIn(row);
  const at = marks.indexOf(from);
  if (at < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  const inRow = (other: Element | null | undefined) => marksIn(other)[at] ?? marksIn(other).at(-1);
  const to = {
    ArrowLeft: marks[at - 1],
    ArrowRight: marks[at + 1],
    ArrowUp: inRow(row?.previousElementSibling),
    ArrowDown: inRow(row?.nextElementSibling),
    Home: marks[0],
    End: marks.at(-1),
  }[event.key];
  if (!to) return;
  event.preventDefault();
  to.focus();
}
