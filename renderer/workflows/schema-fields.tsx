import { Plus, X } from 'lucide-react';
import type { Cell, Json, JsonObject } from '../../gateway/contract/json.ts';
import type { Query, QueryCondition } from '../../gateway/contract/knowledge/query.ts';
import { parameterIn } from '../../gateway/formats/workflow-parameters.ts';
import { Button, IconButton } from '../components/button.tsx';
import { NumberField, Select } from '../components/fields.tsx';
import { Menu } from '../components/menu.tsx';
import { ConditionList } from '../query-builder/condition-list.tsx';
import { ItemList } from '../query-builder/item-list.tsx';
import { NameField } from '../query-builder/name-field.tsx';
import { type Outline, ownProperties } from '../query-builder/paths.ts';
import { QueryBuilder } from '../query-builder/query-builder.tsx';
import { ParameterSlot, ValueField } from '../query-builder/value-field.tsx';
import { humanise } from '../text/format.ts';
import { asObject, blankObject, blankOf, type Schema } from './step-schemas.ts';

export interface Surroundings {
  kb: string;
  outline: Outline;
  /** The type that the nearest change is about. */
  type: string;
}

interface Props<Value = Json> {
  name: string;
  schema: Schema;
  around: Surroundings;
  value: Value;
  onChange: (value: Value) => void;
}

const TYPE_KEYS = ['type', 'into'];
const PROPERTY_KEYS = ['property', 'properties', 'by', 'formula'];

function labelOf(key: string): string {
  return humanise(key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`));
}

function PlainField({ name, schema, around, value, onChange }: Props) {
  const label = labelOf(name);
  const text = typeof value === 'string' ? value : '';
  const slot = { label, showLabel: true, value, onChange, blank: blankOf(schema) };
  const isType = TYPE_KEYS.includes(name) && schema.description !== undefined;
  let field;
  if (schema.enum) {
    const options = schema.enum.map((id) => ({ id, label: id === '\t' ? 'tab' : id }));
    field = <Select {...{ label, options, onChange }} value={text} />;
  } else if (schema.type === 'integer' || schema.type === 'number') {
    field = (
      <NumberField
        isRequired
        {...{ label, onChange }}
        formatOptions={{ maximumFractionDigits: 15 }}
        value={Number(value)}
      />
    );
  } else if (isType || PROPERTY_KEYS.includes(name)) {
    const among = isType ? around.outline.types : ownProperties(around.outline, around.type);
    field = <NameField showLabel placeholder="" {...{ label, among, onChange }} value={text} />;
  } else {
    const type = schema.type === 'boolean' ? 'boolean' : undefined;
    return <ValueField showLabel {...{ label, type, onChange }} value={value as Cell} />;
  }
  return <ParameterSlot {...slot}>{field}</ParameterSlot>;
}

/** Values that pick out one object, by property. */
function MatchFields({ around, value, onChange }: Props<JsonObject>) {
  const among = ownProperties(around.outline, around.type);
  return (
    <ItemList<[string, Json | undefined]>
      noun="match"
      items={Object.entries(value)}
      blanks={{ match: ['', ''] }}
      onChange={(entries) => onChange(Object.fromEntries(entries))}
    >
      {([property, cell], onChange) => (
        <>
          <NameField
            label="Its property"
            among={among}
            value={property}
            onChange={(key) => onChange([key, cell])}
          />
          <ValueField
            label="Its value"
            value={cell as Cell}
            onChange={(changed) => onChange([property, changed])}
          />
        </>
      )}
    </ItemList>
  );
}

/** One of several forms, told apart by `kind`. Its type carries over when the kind changes. */
function KindFields({ schema: { oneOf = [] }, ...props }: Props<JsonObject>) {
  const { value, onChange } = props;
  const forms = new Map(oneOf.map((form) => [form.properties?.kind?.const ?? '', form]));
  const kind = typeof value.kind === 'string' ? value.kind : '';
  function choose(chosen: string) {
    const blank = blankObject(forms.get(chosen) ?? {});
    onChange('type' in blank && value.type ? { ...blank, type: value.type } : blank);
  }
  return (
    <>
      <Select
        label="Change"
        options={[...forms.keys()].map((id) => ({ id, label: humanise(id) }))}
        value={kind}
        onChange={choose}
      />
      <ObjectFields {...props} schema={forms.get(kind) ?? {}} />
    </>
  );
}

function AnyField(props: Props) {
  const { name, schema, around, value, onChange } = props;
  const object = { ...props, value: asObject(value) };
  if (parameterIn(value) !== undefined) return <PlainField {...props} />;
  if (schema.oneOf) return <KindFields {...object} />;
  if (schema.type === 'object')
    return schema.properties ? <ObjectFields {...object} /> : <MatchFields {...object} />;
  if (schema.type !== 'array') return <PlainField {...props} />;
  const items = Array.isArray(value) ? value : [];
  if (name === 'where') {
    return (
      <ConditionList
        among={ownProperties(around.outline, around.type)}
        value={items as QueryCondition[]}
        onChange={onChange}
      />
    );
  }
  const { items: inner = {} } = schema;
  return (
    <ItemList
      noun={name === 'changes' ? 'change' : 'entry'}
      items={items}
      blanks={{ item: blankOf(inner) }}
      onChange={onChange}
    >
      {(item, onChange) => <AnyField {...{ name, around, onChange }} schema={inner} value={item} />}
    </ItemList>
  );
}

function Member(props: Props) {
  const { name, schema, around, value, onChange } = props;
  if (schema.type !== 'object' && schema.type !== 'array') return <AnyField {...props} />;
  const query = value as Query;
  return (
    <div className="stack-tight" role="group" aria-label={labelOf(name)}>
      <span className="field-label">{labelOf(name)}</span>
      {name === 'query' ? (
        <QueryBuilder
          place={{ kb: around.kb }}
          unordered={!schema.properties?.sort}
          value={query.type ? query : undefined}
          onChange={onChange}
        />
      ) : (
        <div className="item-fields">
          <AnyField {...props} />
        </div>
      )}
    </div>
  );
}

export function ObjectFields({
  schema,
  around: outer,
  value,
  onChange,
}: Omit<Props<JsonObject>, 'name'>) {
  const { properties = {}, required = [] } = schema;
  const around = typeof value.type === 'string' ? { ...outer, type: value.type } : outer;
  const members = Object.entries(properties).filter(([, { const: fixed }]) => fixed === undefined);
  const set = (name: string, member: Json | undefined) => onChange({ ...value, [name]: member });
  const unset = members
    .filter(([name]) => value[name] === undefined)
    .map(([name, member]) => ({
      label: labelOf(name),
      onAction: () => set(name, blankOf(member)),
    }));
  return (
    <>
      {members.map(([name, member]) => {
        const given = value[name];
        if (given === undefined) return null;
        const isWide = member.type === 'object' || member.type === 'array';
        return (
          <div key={name} className={isWide ? 'slot step-wide' : 'slot'}>
            <Member
              {...{ name, around }}
              schema={member}
              value={given}
              onChange={(changed) => set(name, changed)}
            />
            {!required.includes(name) && (
              <IconButton
                icon={X}
                label={`Leave out ${labelOf(name)}`}
                onPress={() => set(name, undefined)}
              />
            )}
          </div>
        );
      })}
      {unset.length > 0 && (
        <div className="step-wide">
          <Menu entries={unset}>
            <Button variant="quiet" icon={Plus}>
              Add setting
            </Button>
          </Menu>
        </div>
      )}
    </>
  );
}
