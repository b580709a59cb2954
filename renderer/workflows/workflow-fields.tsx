import './workflows.css';
import type { Step } from '../../gateway/contract/action.ts';
import type { Parameter, Workflow } from '../../gateway/contract/knowledge/workflows.ts';
import { Select, TextField } from '../components/fields.tsx';
import { Loaded } from '../components/states.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { ItemList } from '../query-builder/item-list.tsx';
import { optionsOf } from '../query-builder/options-of.ts';
import { Parameters } from '../query-builder/value-field.tsx';
import { ArgumentField } from './argument-field.tsx';
import { ObjectFields } from './schema-fields.tsx';
import { blankObject, stepSchemas } from './step-schemas.ts';
import { stepTitle } from './step-wording.ts';

const SCHEMAS = stepSchemas();
const BLANK_STEPS = Object.fromEntries(
  [...SCHEMAS].map(([operation, schema]): [string, Step] => [
    stepTitle(operation),
    { operation, input: blankObject(schema) },
  ]),
);
const TYPES = optionsOf<Parameter['type']>({
  text: 'Text',
  number: 'Number',
  boolean: 'Yes or no',
  date: 'Date',
  path: 'File',
});

function ParameterFields({
  value,
  onChange,
}: {
  value: Parameter;
  onChange: (value: Parameter) => void;
}) {
  return (
    <>
      <TextField
        isRequired
        label="Parameter"
        value={value.name}
        onChange={(name) => onChange({ ...value, name })}
      />
      <Select
        label="Takes"
        options={TYPES}
        value={value.type}
        onChange={(type) => onChange({ ...value, type, default: undefined })}
      />
      <ArgumentField
        label="Default"
        type={value.type}
        value={value.default}
        onChange={(given) => onChange({ ...value, default: given })}
      />
    </>
  );
}

interface Props {
  kb: string;
  draft: Workflow;
  onChange: (change: Partial<Workflow>) => void;
}

export default function WorkflowFields({ kb, draft: { parameters = [], steps }, onChange }: Props) {
  return (
    <Loaded query={useOperation('ontology.get', { kb })}>
      {(outline) => (
        <Parameters value={parameters.map(({ name }) => name).filter(Boolean)}>
          <div className="stack-tight workflow-parameters">
            <h3>Asks for</h3>
            <ItemList<Parameter>
              noun="parameter"
              items={parameters}
              blanks={{ parameter: { name: '', type: 'text' } }}
              onChange={(parameters) => onChange({ parameters })}
            >
              {(value, onChange) => <ParameterFields {...{ value, onChange }} />}
            </ItemList>
          </div>
          <div className="stack-tight">
            <h3>Steps</h3>
            <ItemList
              ordered
              noun="step"
              items={steps}
              blanks={BLANK_STEPS}
              onChange={(steps) => onChange({ steps })}
            >
              {({ operation, input }, onChange, index) => (
                <div className="panel stack-tight">
                  <h4>
                    {index + 1}. {stepTitle(operation)}
                  </h4>
                  <p className="muted small">{SCHEMAS.get(operation)?.description}</p>
                  <div className="item-fields">
                    <ObjectFields
                      schema={SCHEMAS.get(operation) ?? {}}
                      around={{ kb, outline, type: '' }}
                      value={input}
                      onChange={(input) => onChange({ operation, input })}
                    />
                  </div>
                </div>
              )}
            </ItemList>
          </div>
        </Parameters>
      )}
    </Loaded>
  );
}
