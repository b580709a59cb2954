import { FileCheck, FolderOpen } from 'lucide-react';
import { useRef } from 'react';
import { DropZone, FileTrigger, Text, type DropItem } from 'react-aria-components';
import { Button } from '../components/button.tsx';
import { showFailure } from '../components/toasts.tsx';
import { filesIn, handlesIn } from './dropped-files.ts';
import type { Dropped } from './use-reports.ts';

export function FileDrop({ onFiles }: { onFiles: (files: Dropped[]) => void }) {
  const handles = useRef<ReturnType<typeof handlesIn>>(undefined);

  function take(files: Dropped[]) {
    const visible = files.filter(({ file }) => !file.name.startsWith('.'));
    if (visible.length === 0) showFailure(new Error('There is no file in what you chose.'));
    onFiles(visible.sort((a, b) => a.name.localeCompare(b.name)));
  }

  async function takeDropped(items: DropItem[]) {
    const offered = handles.current ?? items;
    handles.current = undefined;
    // The last verdict must not pass for that of a drop which could not be read.
    onFiles([]);
    take(await filesIn(await offered));
  }

  function takeChosen(list: FileList | null) {
    take([...(list ?? [])].map((file) => ({ file, name: file.webkitRelativePath || file.name })));
  }

  return (
    <div
      data-own-drop
      onDropCapture={(event) => void (handles.current = handlesIn(event.dataTransfer))}
    >
      <DropZone
        className="verify-drop"
        onDrop={({ items }) => void takeDropped(items).catch(showFailure)}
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
