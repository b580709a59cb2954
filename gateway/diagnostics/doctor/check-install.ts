import { hash } from 'node:crypto';
import { judged, notRun, type Finding } from '../../contract/acceptance.ts';
import { counted } from '../../formats/wording.ts';
import { checkInstalled } from '../release-manifest.ts';

const FAULTS_SHOWN = 5;

export async function checkInstall(folder?: string, publisherKey?: string): Promise<Finding> {
  if (folder === undefined) return notRun('This is no packaged build, so it has no manifest.');
  if (process.platform !== 'linux') return notRun('Only a build for Linux has a manifest.');
  const { manifest, files, checks } = await checkInstalled(folder, publisherKey);
  const faults = checks.filter(({ ok }) => !ok).map(({ name, detail }) => `${name}: ${detail}.`);
  if (faults.length > 0) {
    const shown = faults.slice(0, FAULTS_SHOWN).join(' ');
    return judged(false, `${counted(faults.length, 'fault')} in ${folder}. ${shown}`);
  }
  const match = `All ${files} files in ${folder} match their manifest (SHA-256 ${hash('sha256', manifest)})`;
  const signer =
    publisherKey === undefined
      ? "Who signed that was not checked, as the publisher's key was not given."
      : `The key in ${publisherKey} signed that.`;
  return judged(true, `${match}. ${signer}`, { files });
}
