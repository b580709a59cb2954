#!/usr/bin/env node
// The installed command. The system's Node may be as old as 20, so it hands over to our own.
import { nodeToHandOverTo } from './setup/bundled-node.js';
import { handOver } from './setup/child.js';

const node = nodeToHandOverTo();
if (node) await handOver(node, process.argv.slice(1));
await import(new URL('../out/main/cli.js', import.meta.url).href);
