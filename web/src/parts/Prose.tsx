const linkPattern = /\[([^\]]+)\]\((https?:\/\/[^\s)]+)\)/;

function Paragraph({ text }: { text: string }) {
  // Splitting on two groups gives text, label, address, text, and so on.
  const parts = text.split(linkPattern);
  return (
    <p>
      {parts.map((part, i) => {
        if (i % 3 === 0) return part;
        return (
          i % 3 === 1 && (
            <a href={parts[i + 1]} rel="noreferrer">
              {part}
            </a>
          )
        );
      })}
    </p>
  );
}

/** The operator's own text: paragraphs, with links as Markdown writes them. */
export function Prose({ text }: { text: string }) {
  if (!text.trim()) return null;
  return (
    <div class="prose">
      {text.split(/\n\s*\n/).map((paragraph) => (
        <Paragraph text={paragraph} />
      ))}
    </div>
  );
}
