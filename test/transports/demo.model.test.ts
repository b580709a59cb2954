import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ensureStarterModel } from '../../scripts/setup/starter-model.ts';
import { sallyport } from '../support/cli.ts';

function scratch() {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

test('the demo does the whole job with the starter model, and leaves nothing behind', async () => {
  await ensureStarterModel();
  const TMPDIR = scratch();
  const { status, stdout, stderr } = await sallyport(['demo'], { env: { TMPDIR } });
  expect(status, stderr).toBe(0);
  const story = [
    /Rename CompanyName on Suppliers to Company/,
    /told of act_\w+: rejected.*accounts team/,
    /agent> /,
    /Rename VesselName on Vessels to Name/,
    /Restart[^]*VesselID +VesselName/,
    /Approved by Demo[^]*VesselID +Name/,
    /Verified\./,
    /Not verified\./,
  ];
  expect(stdout).toMatch(new RegExp(story.map(({ source }) => source).join('[^]*')));
  expect(fs.readdirSync(TMPDIR)).toEqual([]);
});

test('with no model, or a file that is not one, the demo names the cause', async () => {
  const env = { SALLYPORT_CACHE: scratch() };
  const missing = await sallyport(['demo', '--json'], { env });
  expect(missing).toMatchObject({ status: 2, stderr: expect.stringContaining('--model FILE') });
  const wrong = await sallyport(['demo', '--model', import.meta.filename, '--json'], { env });
  expect(wrong).toMatchObject({ status: 2, stderr: expect.stringContaining('GGUF') });
});
