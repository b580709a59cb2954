import { useState } from 'react';
import { GATE_LIMITS } from '../../gateway/contract/limits.ts';
import { FormDialog } from '../components/dialog.tsx';
import { TextField } from '../components/fields.tsx';
import type { CardProps } from './action-card.tsx';
import { replaceCard } from './replace-card.ts';

export function ReasonDialog({ action, onReplaced, onClose }: CardProps & { onClose: () => void }) {
  const [reason, setReason] = useState(action.manifest?.reason ?? '');
  return (
    <FormDialog
      title="Tell the approver why"
      submitLabel="Put it on the card"
      onSubmit={() => replaceCard({ id: action.id, reason }).then(onReplaced)}
      onClose={onClose}
    >
      <TextField
        label="Your reason"
        description="It becomes part of what is signed, so a new card takes this one’s place."
        isRequired
        autoFocus
        rows={4}
        maxLength={GATE_LIMITS.reasonChars}
        value={reason}
        onChange={setReason}
      />
    </FormDialog>
  );
}
