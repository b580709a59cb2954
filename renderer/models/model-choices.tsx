import { Cpu, FileBox } from 'lucide-react';
import { type TaskChoice, TaskChoices } from '../components/task-choices.tsx';
import { useSupplied } from '../gateway/use-supplied.ts';
import { addModel, pickAndAddModel } from './add-model.ts';

export function ModelChoices({ onAdded }: { onAdded?: () => void }) {
  const supplied = useSupplied()?.model;
  const choices: TaskChoice[] = [
    {
      icon: FileBox,
      title: 'Choose a GGUF file',
      description: 'An instruction-tuned model that you have brought to this machine.',
      task: pickAndAddModel,
    },
  ];
  if (supplied) {
    choices.push({
      icon: Cpu,
      title: supplied.isStarter
        ? 'Use the starter model'
        : 'Use the model that came with Sallyport',
      description: supplied.isStarter
        ? 'Very small. Enough to try Sallyport, not for real work.'
        : supplied.path,
      task: () => addModel(supplied.path),
    });
  }
  return <TaskChoices choices={choices} onDone={onAdded} />;
}
