// Every npm script starts here. It must run on Node 20 with no packages installed, so it and what
// it imports are plain JavaScript. The tasks are TypeScript, and run on the project's own Node.
import { nodeToHandOverTo } from './setup/bundled-node.js';
import { handOver } from './setup/child.js';
import { ensurePackages } from './setup/packages.js';

try {
  await ensurePackages();
  const node = nodeToHandOverTo();
  if (node) await handOver(node, process.argv.slice(1));

  const [task, ...args] = process.argv.slice(2);
  const { run } = await import(`./tasks/${task}.ts`);
  await run(args);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
