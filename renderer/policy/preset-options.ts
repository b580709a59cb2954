import type { Preset } from '../../gateway/contract/policy.ts';
import type { Option } from '../components/fields.tsx';

export const PRESET_OPTIONS: Option<Preset>[] = [
  {
    id: 'solo',
    label: 'Solo',
    description:
      'Drafts run freely. You may approve live changes that you or your agent asked for.',
  },
  {
    id: 'strict',
    label: 'Strict',
    description:
      "The agent's drafts need approval too, and the approver is always a second person.",
  },
];
