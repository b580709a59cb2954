import { headerWords } from '../reading/header-words.ts';
import { wordSet } from './names.ts';
import type { SurveyedColumn, SurveyedType } from './surveyed-type.ts';

const STAFF = wordSet(
  'employee emp staff worker personnel associate agent teacher instructor professor faculty doctor physician nurse officer engineer technician mitarbeiter empleado employe',
);
const USERS = wordSet('user person member account contact benutzer usuario');
const PERSONAL_HEADER =
  /^(?:(?:first|last|given|family|sur|fore|nach|vor|f|l)name|apellido|prenom)$/;
const SUPERIOR = wordSet('manager mgr boss supervisor mentor chef vorgesetzter jefe');
const ROLE = wordSet(
  'rep representative salesperson salesman owner assignee author creator editor approver reviewer reporter requester sender recipient head lead leader advisor adviser coordinator handler inspector operator technician clerk cashier chair responsable betreuer bearbeiter leiter',
);
const OF_ONE_KIND = wordSet(
  'parent previous prev next predecessor successor prerequisite reply duplicate',
);

/** From 0 to 1: how likely a type's objects are the people who fill roles. */
function peopleLikeness({ name, columns }: SurveyedType): number {
  const kind = name.stem.at(-1) ?? '';
  if (STAFF.has(kind)) return 0.7;
  if (USERS.has(kind)) return 0.62;
  const headers = columns.map(({ property }) => headerWords(property.name).join(''));
  return headers.some((header) => PERSONAL_HEADER.test(header)) ? 0.54 : 0;
}

/** How well a column that names a role, such as `approved_by` or `parent`, fits a type. */
export function roleLikeness(
  { name: { stem }, owner }: SurveyedColumn,
  target: SurveyedType,
): number {
  const isOwnType = owner === target;
  if (stem.some((word) => OF_ONE_KIND.has(word))) return isOwnType ? 0.75 : 0;
  const [first = '', last = ''] = [stem[0], stem.at(-1)];
  const isTo = stem.length > 1 && last === 'to' && !/^(?:ship|bill|sold|valid)/.test(first);
  const isBy = stem.length > 1 && last === 'by';
  const people = peopleLikeness(target);
  // Whatever has a superior is of the same kind as it, unless other people fit better.
  if (SUPERIOR.has(last) || isTo) return isOwnType ? Math.max(people + 0.05, 0.45) : people;
  return isBy || ROLE.has(last) ? people : 0;
}
