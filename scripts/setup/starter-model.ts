import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { starterModelPath } from '../../gateway/drawer/starter-model-path.ts';
import { convertToGguf } from './starter-model-gguf.ts';

const REPOSITORY = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const REVISION = '12fd25f77366fa6b3b4b768ec3050bf629380bac';
const SHA256 = {
  'config.json': '8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a',
  'tokenizer.json': '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
  'tokenizer_config.json': '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df',
  'model.safetensors': '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
};
const PROGRESS_STEP_BYTES = 25_000_000;

async function receive(url: string): Promise<Buffer> {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const total = Number(response.headers.get('content-length'));
  const chunks: Uint8Array[] = [];
  let received = 0;
  let reported = 0;
  for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
    chunks.push(chunk);
    received += chunk.length;
    if (received - reported < PROGRESS_STEP_BYTES) continue;
    reported = received;
    const outOf = total ? ` of ${Math.round(total / 1e6)}` : '';
    console.error(`  ${Math.round(received / 1e6)}${outOf} MB`);
  }
  return Buffer.concat(chunks);
}

async function download(file: keyof typeof SHA256, env: NodeJS.ProcessEnv): Promise<Buffer> {
  const hub = env.HF_ENDPOINT || 'https://huggingface.co';
  const url = `${hub}/${REPOSITORY}/resolve/${REVISION}/${file}`;
  const bytes = await receive(url).catch((error: Error) => {
    const cause = error.cause instanceof Error ? error.cause.message : error.message;
    throw new Error(`Could not download ${url}: ${cause}. Check the connection and try again.`);
  });
  const found = createHash('sha256').update(bytes).digest('hex');
  if (found !== SHA256[file]) {
    throw new Error(`${url} has the SHA-256 ${found}, not ${SHA256[file]}. Nothing was kept.`);
  }
  return bytes;
}

/** Downloads and converts the starter model unless it is cached, and returns its path. */
export async function ensureStarterModel(env = process.env): Promise<string> {
  const target = starterModelPath(env);
  if (existsSync(target)) return target;

  console.error(`Downloading the starter model, ${REPOSITORY} (Apache-2.0, 271 MB).`);
  const files = {
    config: await download('config.json', env),
    tokenizer: await download('tokenizer.json', env),
    tokenizerConfig: await download('tokenizer_config.json', env),
    weights: await download('model.safetensors', env),
  };

  console.error(`Converting it to ${target}`);
  await mkdir(path.dirname(target), { recursive: true });
  const partial = `${target}.${process.pid}.partial`;
  try {
    await writeFile(partial, convertToGguf(files), { flush: true });
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
  return target;
}

if (import.meta.main) console.log(await ensureStarterModel());
