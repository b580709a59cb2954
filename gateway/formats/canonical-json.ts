import canonicalize from 'canonicalize';

/** RFC 8785. Throws on a lone surrogate or a number that is not finite. */
export function canonicalJson(value: unknown): string {
  const text = canonicalize(value);
  if (text === undefined) throw new TypeError('Only JSON values have a canonical form.');
  return text;
}
