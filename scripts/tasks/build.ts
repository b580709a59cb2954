import { ensureBuilt } from '../build/ensure-built.ts';

export function run(): Promise<void> {
  return ensureBuilt();
}
