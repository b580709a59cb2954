import type { Mode } from '../../gateway/contract/operations/drawer.ts';
import { Select } from '../components/fields.tsx';
import { useOperation } from '../gateway/use-operation.ts';

export type Tools = { mode: Mode } | { assistant: string };

export const MODE_OPTIONS: { id: Mode; label: string }[] = [
  { id: 'model', label: 'Ask and change' },
  { id: 'explore', label: 'Ask only' },
  { id: 'monitor', label: 'Monitors and dashboards' },
  { id: 'extract', label: 'Extract from documents' },
];

interface Props {
  kb: string;
  value: Tools;
  onChange: (tools: Tools) => void;
}

export function ToolsSelect({ kb, value, onChange }: Props) {
  const { published = [], fromExtensions = [] } = useOperation('assistant.list', { kb }).data ?? {};
  const option = (tools: Tools, label: string) => ({ id: JSON.stringify(tools), label });
  const options = [
    ...MODE_OPTIONS.map(({ id, label }) => option({ mode: id }, label)),
    ...[...published, ...fromExtensions].map(({ name }) =>
      option({ assistant: name }, `Assistant: ${name}`),
    ),
  ];
  return (
    <Select
      label="Mode"
      hideLabel
      options={options}
      value={JSON.stringify(value)}
      onChange={(id) => onChange(JSON.parse(id) as Tools)}
    />
  );
}
