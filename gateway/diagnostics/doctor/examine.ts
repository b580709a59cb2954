import path from 'node:path';
import type { Examination, Findings } from '../../app/doctor/examiner.ts';
import { ENTRIES } from '../../app/entries.ts';
import { installedFolder } from '../../app/installation.ts';
import { judged, type DoctorCheck, type Finding } from '../../contract/acceptance.ts';
import { toErrorBody } from '../../contract/errors.ts';
import type { Chunks } from '../../verifier/evidence-text.ts';
import { checkGate } from './check-gate.ts';
import { checkInstall } from './check-install.ts';
import { checkLog } from './check-log.ts';
import { judgeEvaluation, judgeSpeed, tryModel, type Trial } from './check-model.ts';
import { crashDrill } from './crash-drill.ts';
import type { SignIn } from './scratch.ts';

/** One at a time, so that none slows another. A check that throws has failed. */
export async function examine(examination: Examination, log: Chunks, signIn: SignIn) {
  const { folder, model, thresholds } = examination;
  const within = (name: string) => path.join(folder, name);
  let trial: Promise<Trial> | undefined;
  const tried = model && (() => (trial ??= tryModel(within('model'), signIn, model)));
  const checks: [DoctorCheck, (() => Promise<Finding>) | undefined][] = [
    // First, since retention waits while the log is being read.
    ['log', () => checkLog(log, examination.fingerprint)],
    ['install', () => checkInstall(installedFolder(), examination.publisherKey)],
    ['crash', () => crashDrill(within('crash'), signIn, ENTRIES.doctor)],
    ['gate', () => checkGate(within('gate'), signIn, thresholds.gateMs)],
    ['speed', tried && (async () => judgeSpeed(await tried(), thresholds))],
    ['evaluation', tried && (async () => judgeEvaluation(await tried(), thresholds))],
  ];
  const findings: Findings = {};
  for (const [name, check] of checks) {
    if (!check || !examination.checks.includes(name)) continue;
    findings[name] = await check().catch((error) => judged(false, toErrorBody(error).message));
  }
  return findings;
}
