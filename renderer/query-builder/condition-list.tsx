import type { Comparison, QueryCondition } from '../../gateway/contract/knowledge/query.ts';
import { Select } from '../components/fields.tsx';
import { ComparisonFields } from './comparison-fields.tsx';
import { ItemList } from './item-list.tsx';
import { NameField } from './name-field.tsx';
import { optionsOf } from './options-of.ts';
import { linkPaths, type Outline, type PropertyPath, propertyPaths } from './paths.ts';

type Linked = Extract<QueryCondition, { link: string }>;
const HAS = optionsOf({ some: 'has some', none: 'has no' });

/** Where conditions on links are allowed, what they start from. */
interface From {
  outline: Outline;
  type: string;
}

function LinkedFields({
  from,
  value,
  onChange,
}: {
  from: From;
  value: Linked;
  onChange: (value: Linked) => void;
}) {
  const links = linkPaths(from.outline, from.type);
  const far = links.find(({ name }) => name === value.link)?.type ?? '';
  return (
    <>
      <Select
        hideLabel
        label="Has"
        options={HAS}
        value={value.has}
        onChange={(has) => onChange({ ...value, has })}
      />
      <NameField
        label="Link"
        among={links}
        value={value.link}
        onChange={(link) => onChange({ ...value, link })}
      />
      <div className="item-nested">
        <ConditionList
          noun="condition on them"
          among={propertyPaths(from.outline, far)}
          value={value.where ?? []}
          onChange={(where) => onChange({ ...value, where })}
        />
      </div>
    </>
  );
}

interface Props<Condition> {
  noun?: string;
  among: PropertyPath[];
  from?: From;
  value: Condition[];
  onChange: (value: Condition[]) => void;
}

/** All must hold. Without `from`, it offers only conditions on values. */
export function ConditionList<Condition extends QueryCondition>(props: Props<Condition>) {
  const { noun = 'condition', among, from, value, onChange } = props;
  const test: Comparison = { property: '', op: 'eq', value: '' };
  const [link] = from ? linkPaths(from.outline, from.type) : [];
  const blanks: Record<string, QueryCondition> = {
    'On a value': test,
    ...(link && { 'On linked objects': { link: link.name, has: 'some' } }),
    ...(noun !== 'alternative' && { 'Any of several': { any: [test, test] } }),
  };
  return (
    <ItemList<QueryCondition>
      noun={noun}
      items={value}
      blanks={blanks}
      onChange={(items) => onChange(items as Condition[])}
    >
      {(item, onChange) => {
        if ('op' in item)
          return <ComparisonFields among={among} value={item} onChange={onChange} />;
        if ('link' in item)
          return from && <LinkedFields from={from} value={item} onChange={onChange} />;
        return (
          <div className="item-nested">
            <p className="muted">Any of these:</p>
            <ConditionList
              noun="alternative"
              {...{ among, from }}
              value={item.any}
              onChange={(any) => onChange({ any })}
            />
          </div>
        );
      }}
    </ItemList>
  );
}
