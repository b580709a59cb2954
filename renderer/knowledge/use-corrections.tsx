import { useState } from 'react';
import { SallyportError } from '../../gateway/contract/errors.ts';
import type { Change } from '../../gateway/contract/knowledge/changes.ts';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { FormDialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import type { MenuEntry } from '../components/menu.tsx';
import { showFailure } from '../components/toasts.tsx';
import { useHolds } from '../gateway/use-holds.ts';
import { consequenceOn, correct, type Correction } from './correction.ts';
import type { Place } from './place.ts';
import { QuestionField } from './question-field.tsx';
import { type Answers, filledIn, questionsOf } from './questions.ts';

const NO_ANSWERS: Answers = { texts: {}, lists: {}, rows: {} };

/** The gate would refuse these too, but in the words of its schema. */
function lackOf(change: Change): string | false {
  switch (change.kind) {
    case 'map_values':
      return change.mapping.length === 0 && 'Type a value, and what it becomes.';
    case 'merge_objects':
      return change.duplicates.length === 0 && 'Name at least one duplicate.';
    case 'remove_duplicates':
      return change.by.length === 0 && 'Tick at least one column.';
    case 'split_property':
      return change.into.length < 2 && 'Type at least two different names, one to a line.';
    default:
      return false;
  }
}

type Form = Required<Pick<Correction, 'form' | 'change'>>;

function CorrectionDialog(props: Form & { place: Place; onClose: () => void }) {
  const { form, change, place, onClose } = props;
  const [answers, setAnswers] = useState(NO_ANSWERS);
  async function submit() {
    const filled = filledIn(change, answers);
    const lack = lackOf(filled);
    if (lack) throw new SallyportError('invalid_input', lack);
    await correct(place, filled);
  }
  return (
    <FormDialog
      title={form.title}
      submitLabel={form.submitLabel}
      onSubmit={submit}
      onClose={onClose}
    >
      {form.about && (
        <p className="wrap">
          <Exact>{form.about}</Exact>
        </p>
      )}
      {questionsOf(change, answers).map((question, index) => (
        <QuestionField
          key={question.label}
          autoFocus={index === 0}
          onChange={setAnswers}
          {...{ question, answers }}
        />
      ))}
      <p className="muted small wrap">{consequenceOn(place)}</p>
    </FormDialog>
  );
}

/** Makes menu entries of corrections, for an operator. `dialog` is the form that one has opened. */
export function useCorrections(place: Place) {
  const operator = useHolds(OPERATORS);
  const [open, setOpen] = useState<Form>();

  function start({ form, change }: Correction) {
    if (form) setOpen({ form, change });
    else correct(place, filledIn(change, NO_ANSWERS)).catch(showFailure);
  }

  function entriesOf(corrections: Correction[]): MenuEntry[] {
    return corrections
      .filter(({ offered = true }) => operator && offered)
      .map((correction) => ({
        label: correction.label,
        startsGroup: correction.startsGroup,
        onAction: () => start(correction),
      }));
  }

  const dialog = open && (
    <CorrectionDialog {...open} place={place} onClose={() => setOpen(undefined)} />
  );
  return { entriesOf, dialog };
}
