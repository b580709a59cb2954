import { Download } from 'lucide-react';
import { useEffect, useState } from 'react';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { showFailure } from '../components/toasts.tsx';
import { finishFirstRun, goToStep, useFirstRun } from '../first-run/steps.tsx';
import { bridge } from '../gateway/bridge.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { importPaths } from '../knowledge/import-paths.ts';
import { addModel } from '../models/add-model.ts';

async function take(paths: string[]) {
  const isModel = (path: string) => path.toLowerCase().endsWith('.gguf');
  for (const path of paths.filter(isModel)) {
    if ((await addModel(path)) && useFirstRun.getState().step === 'Model') goToStep('Agent');
  }
  const imported = await importPaths(paths.filter((path) => !isModel(path)));
  if (imported && useFirstRun.getState().step === 'Data') finishFirstRun();
}

/** A screen with a drop target of its own keeps its drops, and so does an open dialog. */
function isOurs({ dataTransfer }: DragEvent): boolean {
  const taken = document.querySelector('[data-own-drop], .overlay');
  return !taken && Boolean(dataTransfer?.types.includes('Files'));
}

/** Files and folders dropped anywhere on the window go to a card: data, or a GGUF model. */
export function FileDrop() {
  const allowed = useHolds(OPERATORS);
  const [over, setOver] = useState(false);

  useEffect(() => {
    if (!allowed) return;
    const listening = new AbortController();
    const { signal } = listening;
    function onDragOver(event: DragEvent) {
      if (!isOurs(event)) return;
      event.preventDefault();
      setOver(true);
    }
    function onDrop(event: DragEvent) {
      setOver(false);
      if (!isOurs(event)) return;
      event.preventDefault();
      const paths = [...(event.dataTransfer?.files ?? [])].map((file) => bridge.pathOf(file));
      take(paths.filter(Boolean)).catch(showFailure);
    }
    addEventListener('dragover', onDragOver, { signal });
    addEventListener('dragleave', (event) => event.relatedTarget ?? setOver(false), { signal });
    addEventListener('drop', onDrop, { signal });
    return () => listening.abort();
  }, [allowed]);

  if (!over) return null;
  return (
    <div className="file-drop">
      <Download aria-hidden />
      Drop to import. You will see a card before anything changes.
    </div>
  );
}
