/** A small door in a thick wall. */
export function Mark({ sizePx }: { sizePx: number }) {
  return (
    <svg width={sizePx} height={sizePx} viewBox="0 0 24 24" className="mark" aria-hidden>
      <path
        fill="currentColor"
        d="M2 3h4.4v3h3.4V3h4.4v3h3.4V3H22v17a1 1 0 0 1-1 1h-5.6v-6.6a3.4 3.4 0 0 0-6.8 0V21H3a1 1 0 0 1-1-1z"
      />
    </svg>
  );
}
