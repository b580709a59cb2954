import { FilePlus, FolderPlus, Ship } from 'lucide-react';
import { type TaskChoice, TaskChoices } from '../components/task-choices.tsx';
import { useSupplied } from '../gateway/use-supplied.ts';
import { importPaths, pickAndImport } from './import-paths.ts';

export function FirstData({ onImported }: { onImported?: () => void }) {
  const sample = useSupplied()?.sample;
  if (!sample) return null;
  const choices: TaskChoice[] = [
    {
      icon: Ship,
      title: 'Use the sample',
      description: 'A few tables and documents about a fictional island ferry company.',
      task: () => importPaths([sample.folder], sample.kb),
    },
    {
      icon: FolderPlus,
      title: 'Import a folder',
      description: 'Or drop one anywhere on this window.',
      task: () => pickAndImport('folder'),
    },
    {
      icon: FilePlus,
      title: 'Import files',
      description: 'Tables, such as CSV and Excel files, and documents.',
      task: () => pickAndImport('files'),
    },
  ];
  return <TaskChoices choices={choices} onDone={onImported} />;
}
