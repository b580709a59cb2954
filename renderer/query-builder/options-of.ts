import type { Option } from '../components/fields.tsx';

export function optionsOf<Id extends string>(labels: Partial<Record<Id, string>>): Option<Id>[] {
  return Object.entries<string | undefined>(labels).map(([id, label = id]) => ({
    id: id as Id,
    label,
  }));
}
