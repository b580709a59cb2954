import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { interleaveHeads, quantizeQ8 } from '../../scripts/setup/starter-model-gguf.ts';
import { ensureStarterModel } from '../../scripts/setup/starter-model.ts';

test("the rows of each head are interleaved as llama.cpp's converter does it", () => {
  const rows = Float32Array.from({ length: 8 }, (_, row) => row);
  expect([...interleaveHeads(rows, 1, 4)]).toEqual([0, 2, 1, 3, 4, 6, 5, 7]);
});

test('a Q8_0 block is a half-precision scale and 32 signed bytes', () => {
  const values = new Float32Array(64);
  values.set([-254, 127, 2]);
  const bytes = quantizeQ8(values);
  expect([...bytes.subarray(0, 5)]).toEqual([0x00, 0x40, 256 - 127, 64, 1]);
  expect([...bytes.subarray(34)]).toEqual(Array(34).fill(0));
});

test.each([
  [200, /has the SHA-256 .* Nothing was kept/],
  [403, /Could not download .* answered 403/],
])('a wrong download (%i) names its cause and leaves nothing', async (status, message) => {
  const cache = mkdtempSync(path.join(tmpdir(), 'sallyport-starter-'));
  const server = createServer((_, response) => response.writeHead(status).end('{}'));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    rmSync(cache, { recursive: true });
  });
  const env = { SALLYPORT_CACHE: cache, HF_ENDPOINT: `http://127.0.0.1:${server.address().port}` };
  await expect(ensureStarterModel(env)).rejects.toThrow(message);
  expect(readdirSync(cache)).toEqual([]);
});
