import type { Manifest } from '../contract/action.ts';

/** No role overrides this: an admin outside a source's groups cannot read it either. */
export function mayRead({ readers }: { readers: readonly string[] }, groups: readonly string[]) {
  return readers.length === 0 || readers.some((group) => groups.includes(group));
}

/** A file that a card brings in has no labels yet, so the card itself says who may read it. */
export function mayReadFiles({ preview }: Manifest, groups: readonly string[]): boolean {
  return (preview.touches.files ?? []).every((file) => mayRead(file, groups));
}
