interface Props {
  label: string;
  value: string;
  /** Each value, with its text. */
  options: [string, string][];
  onChange: (value: string) => void;
}

export function Select({ label, value, options, onChange }: Props) {
  return (
    <select aria-label={label} value={value} onChange={(it) => onChange(it.currentTarget.value)}>
      {options.map(([option, text]) => (
        <option value={option}>{text}</option>
      ))}
    </select>
  );
}
