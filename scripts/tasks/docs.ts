import { writeFileSync } from 'node:fs';
import { REFERENCE_FILE, referencePage } from '../build/reference-page.ts';

export async function run(): Promise<void> {
  writeFileSync(REFERENCE_FILE, await referencePage());
}
