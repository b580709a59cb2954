import { SallyportError } from '../../contract/errors.ts';
import { foldName } from '../../contract/names.ts';
import type { Profile } from '../../contract/profile.ts';
import type { Role } from '../../contract/roles.ts';
import { holdsAny } from '../../formats/role-rules.ts';

type Listing = Pick<Profile, 'name' | 'people'>;
interface Rights {
  name: string;
  roles: Role[];
  groups: string[];
}

const listed = ({ people }: Listing, name: string) =>
  people.find((person) => foldName(person.name) === foldName(name));

/** Whoever is enrolled at set-up gets what the profile lists for them, if it lists anyone. */
export function rightsAtSetUp(listing: Listing | undefined, name: string, needs: readonly Role[]) {
  if (!listing?.people.length) return undefined;
  const person = listed(listing, name);
  if (person && holdsAny(person.roles, needs)) return person;
  const names = listing.people.filter(({ roles }) => holdsAny(roles, needs)).map((one) => one.name);
  const problem = `The profile "${listing.name}" does not list ${name} as ${needs.join(' or ')}.`;
  throw new SallyportError('invalid_input', `${problem} It lists ${names.join(', ')}.`);
}

/** For a card: where it departs from the profile. */
export function departures(listing: Listing | undefined, { name, ...given }: Rights): string[] {
  if (!listing?.people.length) return [];
  const person = listed(listing, name);
  const subject = `The profile "${listing.name}"`;
  if (!person) return [`${subject} does not list ${name}.`];
  const beyond = [
    ...given.roles.filter((role) => !person.roles.includes(role)),
    ...given.groups.filter((group) => !person.groups.includes(group)),
  ];
  return beyond.length > 0 ? [`${subject} does not give ${name}: ${beyond.join(', ')}.`] : [];
}
