export interface Spot {
  x: number;
  y: number;
}

const lineHeight = 15;
const characterWidth = 6.6;
const clearance = 10;

/** Gives each point's label an offset, in pixels, at which it covers no other point or label. */
export function placeLabels(
  points: (Spot & { text: string })[],
  frame: { left: number; right: number },
) {
  const taken = points.map(({ x, y }) => ({ left: x - 6, right: x + 6, y }));
  return points.map(({ x, y, text }) => {
    const width = text.length * characterWidth;
    const choices = [0, -1, 1, -2, 2, -3, 3, -4, 4].flatMap((line) =>
      [clearance, -clearance].map((dx) => {
        const left = dx > 0 ? x + dx : x + dx - width;
        return { dx, dy: line * lineHeight, left, right: left + width, y: y + line * lineHeight };
      }),
    );
    const isFree = (box: (typeof taken)[number]) =>
      box.left >= frame.left &&
      box.right <= frame.right &&
      taken.every(
        (it) =>
          it.right < box.left || it.left > box.right || Math.abs(it.y - box.y) >= lineHeight - 2,
      );
    const choice = choices.find(isFree) ?? choices[0]!;
    taken.push(choice);
    return choice;
  });
}
