/** "1 row", "1,200 rows". */
export function counted(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString('en')} ${amount === 1 ? one : many}`;
}

const MOST_LISTED = 6;

/** Joins the first few items, and says how many more there are. */
export function listed(items: string[], separator = ', '): string {
  const shown = items.slice(0, MOST_LISTED).join(separator);
  return items.length > MOST_LISTED ? `${shown} and ${items.length - MOST_LISTED} more` : shown;
}
