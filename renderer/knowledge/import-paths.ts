import { showDone } from '../components/toasts.tsx';
import { request } from '../gateway/bridge.ts';
import { call } from '../gateway/call.ts';
import { propose } from '../gateway/propose.ts';
import { goTo } from '../shell/navigation.ts';
import { fileName, formatCount } from '../text/format.ts';
import { chooseKb, currentKb, useChosen } from './place.ts';

/** The knowledgebase that is open, or else a new one with this name. */
async function kbFor(name: string): Promise<string> {
  return currentKb((await call('kb.list', {})).kbs) ?? (await call('kb.create', { name })).kb;
}

async function importOne(kb: string, path: string): Promise<boolean> {
  const result = await propose('source.import', { kb, path });
  if (!result) return false;
  const refused = result.sources.filter(({ status }) => status === 'refused').length;
  const imported = formatCount(result.sources.length - refused, 'file');
  showDone(
    refused ? `Imported ${imported}. ${refused} could not be read.` : `Imported ${imported}.`,
  );
  chooseKb(kb);
  if (refused) useChosen.setState({ tab: 'sources' });
  goTo('knowledge');
  return true;
}

/** Shows a card for each path in turn, until one is not carried through. */
export async function importPaths(paths: string[], name?: string): Promise<boolean> {
  const [first] = paths;
  if (first === undefined) return false;
  const kb = await kbFor(
    name ??
      fileName(first)
        .replace(/(?<=.)\.\w+$/, '')
        .trim(),
  );
  for (const path of paths) {
    if (!(await importOne(kb, path))) return false;
  }
  return true;
}

export async function pickAndImport(kind: 'files' | 'folder'): Promise<boolean> {
  const title = kind === 'files' ? 'Import files' : 'Import a folder';
  return importPaths(await request('pick', { kind, title }));
}
