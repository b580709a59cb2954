/** Splits `ShipPostalCode`, `ship_postal_code` and `Ship postal-code` alike, dropping accents. */
export function headerWords(header: string): string[] {
  const spaced = header
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\d)/gu, ' ');
  return spaced.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}
