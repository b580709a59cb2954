import { isJsonObject, type Json } from '../../gateway/contract/json.ts';
import { JsonDetails } from '../components/details.tsx';
import { Exact } from '../components/exact.tsx';

/** The schema is the server's own, so no part of it need have the usual shape. */
function linesOf(schema: Json): string[] {
  if (!isJsonObject(schema) || !isJsonObject(schema.properties)) return [];
  const required = Array.isArray(schema.required) ? schema.required : [];
  return Object.entries(schema.properties).map(([name, property]) => {
    const { type, description } = isJsonObject(property) ? property : {};
    const kind = typeof type === 'string' ? `${type}, ` : '';
    const head = `${name} (${kind}${required.includes(name) ? 'required' : 'optional'})`;
    return typeof description === 'string' ? `${head}: ${description}` : head;
  });
}

export function ToolArguments({ schema }: { schema: Json }) {
  return (
    <>
      {linesOf(schema).map((line, index) => (
        <p key={index}>
          <Exact>{line}</Exact>
        </p>
      ))}
      <JsonDetails summary="The whole schema, as agents will read it" value={schema} />
    </>
  );
}
