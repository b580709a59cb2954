import type { ColumnType } from '../../gateway/contract/knowledge/reading.ts';
import { CheckboxGroup, Select, TextField } from '../components/fields.tsx';
import { LinesField } from '../components/lines-field.tsx';
import type { Labelled } from '../components/text-field.tsx';
import { ItemList } from '../query-builder/item-list.tsx';
import type { Answers, Question, TypedRow } from './questions.ts';

const TRUTHS = [
  { id: 'true', label: 'true' },
  { id: 'false', label: 'false' },
  { id: 'null', label: 'Empty' },
];

interface CellProps extends Labelled {
  type: ColumnType;
  value: string;
  autoFocus?: boolean;
  rows?: number;
  onChange: (typed: string) => void;
}

/** What is typed here is read by `typedValue`. */
export function CellField({ type, autoFocus, rows, ...field }: CellProps) {
  if (type === 'boolean')
    return <Select {...field} options={TRUTHS} value={field.value || 'null'} />;
  const placeholder = type.startsWith('date') ? 'YYYY-MM-DD' : undefined;
  return <TextField {...field} {...{ autoFocus, rows, placeholder }} />;
}

interface Props {
  question: Question;
  autoFocus: boolean;
  answers: Answers;
  onChange: (answers: Answers) => void;
}

export function QuestionField({ question, autoFocus, answers, onChange }: Props) {
  const { label, description } = question;
  const setter =
    <Part extends keyof Answers>(part: Part) =>
    (value: Answers[Part][string]) =>
      onChange({ ...answers, [part]: { ...answers[part], [label]: value } });
  const text = { label, description, onChange: setter('texts') };
  const list = { label, description, onChange: setter('lists') };
  switch (question.kind) {
    case 'text':
      return (
        <TextField
          {...text}
          autoFocus={autoFocus}
          isRequired={!question.optional}
          value={question.value}
        />
      );
    case 'cell':
      return (
        <CellField {...text} autoFocus={autoFocus} type={question.type} value={question.value} />
      );
    case 'choice':
      return (
        <Select
          {...text}
          isRequired
          placeholder="Choose one"
          options={question.options}
          value={question.value || undefined}
        />
      );
    case 'several':
      return <CheckboxGroup {...list} options={question.options} value={question.value} />;
    case 'lines':
      return <LinesField {...list} isRequired initial={question.value} />;
    case 'rows':
      return (
        <div className="typed-rows">
          <ItemList<TypedRow>
            noun={label}
            items={question.value}
            blanks={{ blank: {} }}
            onChange={setter('rows')}
          >
            {(row, setRow) =>
              question.columns.map(({ name, type }) => (
                <CellField
                  key={name}
                  label={name}
                  type={type}
                  value={row[name] ?? ''}
                  onChange={(typed) => setRow({ ...row, [name]: typed })}
                />
              ))
            }
          </ItemList>
        </div>
      );
  }
}
