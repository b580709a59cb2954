import fs from 'node:fs';
import path from 'node:path';
import { app } from 'electron';
import { z } from 'zod';

const remembered = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }).optional(),
  maximized: z.boolean().default(false),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
});
type Remembered = z.infer<typeof remembered>;

const file = () => path.join(app.getPath('userData'), 'window.json');

/** How the window was left. A missing or damaged file is no reason not to start. */
export function recall(): Remembered {
  try {
    return remembered.parse(JSON.parse(fs.readFileSync(file(), 'utf8')));
  } catch {
    return remembered.parse({});
  }
}

export function remember(state: Remembered): void {
  try {
    fs.writeFileSync(file(), JSON.stringify(state));
  } catch (error) {
    console.error("The window's size could not be saved.", error);
  }
}
