/** A code that someone must copy or compare: one click selects all of it. */
export function Copyable({ label, children }: { label: string; children: string }) {
  return (
    <div className="field">
      <span className="field-label">{label}</span>
      <output className="copyable" aria-label={label}>
        {children}
      </output>
    </div>
  );
}
