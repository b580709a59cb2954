import { buildAfresh } from '../build/ensure-built.ts';

export function run(): Promise<void> {
  return buildAfresh(['main']);
}
