import path from 'node:path';

const isSource = import.meta.filename.endsWith('.ts');
const beside = (file: string) => path.join(import.meta.dirname, file);

/** The child processes' entry files. A build puts them all in one folder with this file's code. */
export const ENTRIES = {
  knowledge: beside(isSource ? '../knowledge/process.ts' : 'knowledge-process.js'),
  cli: beside(isSource ? '../transports/cli/main.ts' : 'cli.js'),
  doctor: beside(isSource ? '../transports/cli/doctor-process.ts' : 'doctor-process.js'),
  analysis: beside(isSource ? '../analysis/worker.ts' : 'analysis-worker.js'),
  logScan: beside(isSource ? '../transports/cli/scan/worker.ts' : 'log-scan-worker.js'),
  model: beside(isSource ? '../../models/process.ts' : 'model-process.js'),
};
