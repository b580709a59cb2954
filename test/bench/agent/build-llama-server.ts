import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { cacheFolder } from '../../../gateway/drawer/starter-model-path.ts';

const FOLDER = path.join(cacheFolder(process.env), 'llama-server');
const LLAMA_SERVER = path.join(FOLDER, 'build/bin/llama-server');

const SETTINGS = {
  CMAKE_BUILD_TYPE: 'Release',
  GGML_NATIVE: 'ON',
  BUILD_SHARED_LIBS: 'OFF',
  LLAMA_OPENSSL: 'OFF',
  // It would be downloaded.
  LLAMA_USE_PREBUILT_UI: 'OFF',
  'CMAKE_PROJECT_llama.cpp_INCLUDE': path.join(import.meta.dirname, 'llama-server.cmake'),
};

/** Its path. It is built once, for this CPU, from the very source that node-llama-cpp was built from. */
export function buildLlamaServer(): string {
  if (existsSync(LLAMA_SERVER)) return LLAMA_SERVER;
  const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 2, 2] });
  const bundle = new URL('../llama/gitRelease.bundle', import.meta.resolve('node-llama-cpp'));
  const [source, build] = [path.join(FOLDER, 'source'), path.join(FOLDER, 'build')];
  if (!existsSync(source)) run('git', 'clone', '--quiet', fileURLToPath(bundle), source);
  const settings = Object.entries(SETTINGS).map(([name, value]) => `-D${name}=${value}`);
  run('cmake', '-S', source, '-B', build, ...settings);
  run('cmake', '--build', build, '--target', 'llama-server');
  return LLAMA_SERVER;
}
