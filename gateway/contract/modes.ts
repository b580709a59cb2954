import { catalog } from './catalog.ts';
import type { Assistant, Mode, OutsideTool } from './operations/drawer.ts';

/** Families of operations, by the part of the name before the dot. */
const DATA = ['kb', 'ontology', 'document', 'source'];
const FAMILIES: Record<Mode, { reads: string[]; writes: string[] }> = {
  explore: { reads: DATA, writes: [] },
  model: { reads: [...DATA, 'branch'], writes: ['ontology', 'branch', 'source', 'plan'] },
  extract: { reads: [...DATA, 'branch'], writes: ['extraction', 'branch', 'plan'] },
  monitor: {
    reads: [...DATA, 'monitor', 'dashboard', 'workflow'],
    writes: ['monitor', 'dashboard', 'workflow', 'assistant', 'plan'],
  },
};

/** The model's tools in a mode: what a session key may call, of the mode's families. */
export function operationsOf(mode: Mode, outside: OutsideTool[] = []): string[] {
  const { reads, writes } = FAMILIES[mode];
  const offered = [...catalog].filter(([name, { kind, scope }]) => {
    const families = kind === 'read' ? reads : writes;
    return scope !== undefined && families.some((family) => name.startsWith(`${family}.`));
  });
  const reviewed = outside.filter(({ tier }) => tier === 1 || writes.length > 0);
  return [...offered.map(([name]) => name), ...reviewed.map(({ operation }) => operation)];
}

/** The mode's tools, or those of them that an assistant keeps. */
export function toolsOf(
  { mode, assistant }: { mode: Mode; assistant?: Assistant },
  outside: OutsideTool[],
): string[] {
  return operationsOf(mode, outside).filter(
    (name) => assistant?.operations?.includes(name) ?? true,
  );
}
