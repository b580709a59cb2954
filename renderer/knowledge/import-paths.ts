import { create } from 'zustand';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import type { ErrorCode } from '../../gateway/contract/errors.ts';
import type { ImportInput, Source } from '../../gateway/contract/knowledge/sources.ts';
import { GATE_LIMITS } from '../../gateway/contract/limits.ts';
import { showDone } from '../components/toasts.tsx';
import { request } from '../gateway/bridge.ts';
import { call, resultOf } from '../gateway/call.ts';
import { propose, proposeAction } from '../gateway/propose.ts';
import { goTo } from '../shell/navigation.ts';
import { fileName, formatCount } from '../text/format.ts';
import { chooseKb, currentKb, useChosen } from './place.ts';

/** The knowledgebase that is open, or else a new one with this name. */
async function kbFor(name: string): Promise<string> {
  return currentKb((await call('kb.list', {})).kbs) ?? (await call('kb.create', { name })).kb;
}

/** A file that could not be read as it was, and that other choices may yet make readable. */
export const useUnreadFile = create<{ file?: { input: ImportInput; cause: string } }>(() => ({}));
const FAULTS_OF_READING: ErrorCode[] = ['unreadable_file', 'conflict'];

function showImported(kb: string, sources: Source[]) {
  const refused = sources.filter(({ status }) => status === 'refused').length;
  const imported = formatCount(sources.length - refused, 'file');
  showDone(
    refused ? `Imported ${imported}. ${refused} could not be read.` : `Imported ${imported}.`,
  );
  const isTendingSources = useChosen.getState().tab === 'sources';
  chooseKb(kb);
  if (refused || isTendingSources) useChosen.setState({ tab: 'sources' });
  goTo('knowledge');
}

export async function importOne(input: ImportInput): Promise<boolean> {
  const { action, wasShown } = await proposeAction('source.import', input);
  const { status, error, manifest } = action;
  const takesChoices = /\.(csv|tsv|txt|xlsx|jsonl?|ndjson)$/i.test(input.path);
  if (
    status === 'failed' &&
    !manifest &&
    takesChoices &&
    error &&
    FAULTS_OF_READING.includes(error.code)
  ) {
    useUnreadFile.setState({ file: { input, cause: error.message } });
    return false;
  }
  if (wasShown && status !== 'executed') return false;
  showImported(input.kb, resultOf<'source.import'>(action).sources);
  return true;
}

/** As a plan, so that the policy judges each path as it would on its own. */
async function importTogether(kb: string, paths: string[]): Promise<boolean> {
  const steps = paths.map((path) => ({ operation: 'source.import', input: { kb, path } }));
  const results = (await propose('plan.submit', { steps }))?.results;
  if (!results) return false;
  showImported(
    kb,
    results.flatMap((result) => (result as ResultOf<'source.import'>).sources),
  );
  return true;
}

/** Shows one card for as many paths as a plan holds, until a card is not carried through. */
export async function importPaths(paths: string[], name?: string): Promise<boolean> {
  const [first] = paths;
  if (first === undefined) return false;
  const kb = await kbFor(
    name ??
      fileName(first)
        .replace(/(?<=.)\.\w+$/, '')
        .trim(),
  );
  if (paths.length === 1) return importOne({ kb, path: first });
  for (let at = 0; at < paths.length; at += GATE_LIMITS.planSteps) {
    if (!(await importTogether(kb, paths.slice(at, at + GATE_LIMITS.planSteps)))) return false;
  }
  return true;
}

export async function pickAndImport(kind: 'files' | 'folder'): Promise<boolean> {
  const title = kind === 'files' ? 'Import files' : 'Import a folder';
  return importPaths(await request('pick', { kind, title }));
}
