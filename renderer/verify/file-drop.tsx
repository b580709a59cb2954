import { FileCheck, FolderOpen } from 'lucide-react';
import { DropZone, FileTrigger, Text, type DropItem } from 'react-aria-components';
import { Button } from '../components/button.tsx';
import { showFailure } from '../components/toasts.tsx';
import type { Dropped } from './use-reports.ts';

async function filesIn(items: Iterable<DropItem> | AsyncIterable<DropItem>, folder = '') {
  const files: Dropped[] = [];
  for await (const item of items) {
    if (item.kind === 'file') files.push({ file: await item.getFile(), name: folder + item.name });
    if (item.kind !== 'directory') continue;
    files.push(...(await filesIn(item.getEntries(), `${folder}${item.name}/`)));
  }
  return files;
}

export function FileDrop({ onFiles }: { onFiles: (files: Dropped[]) => void }) {
  function take(files: Dropped[]) {
    const visible = files.filter(({ file }) => !file.name.startsWith('.'));
    if (visible.length === 0) showFailure(new Error('There is no file in what you chose.'));
    else onFiles(visible.sort((a, b) => a.name.localeCompare(b.name)));
  }

  function takeChosen(list: FileList | null) {
    take([...(list ?? [])].map((file) => ({ file, name: file.webkitRelativePath || file.name })));
  }

  return (
    <div data-own-drop>
      <DropZone
        className="verify-drop"
        onDrop={({ items }) => void filesIn(items).then(take, showFailure)}
      >
        <Text slot="label" className="grow">
          Drop a register, a log, a bundle or a folder of them here.
        </Text>
        <FileTrigger allowsMultiple onSelect={takeChosen}>
          <Button variant="primary" icon={FileCheck}>
            Choose files…
          </Button>
        </FileTrigger>
        <FileTrigger acceptDirectory onSelect={takeChosen}>
          <Button icon={FolderOpen}>Choose a folder…</Button>
        </FileTrigger>
      </DropZone>
    </div>
  );
}
