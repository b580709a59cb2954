import { Cpu, FileBox } from 'lucide-react';
import { type TaskChoice, TaskChoices } from '../components/task-choices.tsx';
import { useSupplied } from '../gateway/use-supplied.ts';
import { addModel, pickAndAddModel } from './add-model.ts';

export function ModelChoices({ onAdded }: { onAdded?: () => void }) {
  const starter = useSupplied()?.starterModel;
  const choices: TaskChoice[] = [
    {
      icon: FileBox,
      title: 'Choose a GGUF file',
      description: 'An instruction-tuned model that you have brought to this machine.',
      task: pickAndAddModel,
    },
  ];
  if (starter) {
    choices.push({
      icon: Cpu,
      title: 'Use the starter model',
      description: 'Very small. Enough to try Sallyport, not for real work.',
      task: () => addModel(starter),
    });
  }
  return <TaskChoices choices={choices} onDone={onAdded} />;
}
