import { hmacSha256 } from '#crypto';
import { base64, hex } from '@scure/base';
import { SallyportError } from '../contract/errors.ts';
import { fingerprintOf, hmacKeyIdOf, keysInPem } from '../formats/keys.ts';
import { workstationIn, type AuditorBook } from './auditor-book.ts';
import { failed, passed, type Check } from './checks.ts';
import type { Contents, KnownKey } from './report.ts';
import { readCheckpoint } from './signed-tree.ts';

/** What the auditor brings. Nothing in the file under test ever adds to it. */
export interface Trust {
  keys?: KnownKey[];
  hmacKey?: Uint8Array;
  book?: AuditorBook;
  acceptForks?: boolean;
}

const HEX_256_BITS = /^[0-9a-f]{64}$/;

export function parsePublicKeys(text: string, subject: string): KnownKey[] {
  const keys = keysInPem(text);
  if (keys.length === 0) {
    const advice = 'Use the public.pem that `sallyport keys export` writes.';
    throw new SallyportError(
      'unreadable_file',
      `${subject} holds no Ed25519 public key. ${advice}`,
    );
  }
  return keys.map(({ publicKey, ...rest }) => ({ fingerprint: fingerprintOf(publicKey), ...rest }));
}

export function parseHmacKey(text: string, subject: string): Uint8Array {
  const digits = text.trim().toLowerCase();
  if (HEX_256_BITS.test(digits)) return hex.decode(digits);
  const advice = 'Use the hmac.key that `sallyport keys export --hmac` writes.';
  throw new SallyportError('unreadable_file', `${subject} is not 64 hexadecimal digits. ${advice}`);
}

/** As a person types it from paper: in either case, and with any spaces, colons or dashes. */
export function parseFingerprint(text: string): KnownKey {
  const fingerprint = text.replace(/[\s:-]/g, '').toLowerCase();
  if (HEX_256_BITS.test(fingerprint)) return { fingerprint };
  throw new SallyportError('invalid_input', 'A fingerprint is 64 hexadecimal digits. Type all 64.');
}

/** A retired key vouches for nothing past its retirement, and for no successor but the known one. */
function misusedRetiredKey({ keys, size }: Signed, trusted: KnownKey[]): KnownKey | undefined {
  return trusted.find(({ fingerprint, retiredAt }) => {
    const index = keys.findIndex((key) => key.fingerprint === fingerprint);
    if (retiredAt === undefined || index < 0) return false;
    const successor = keys[index + 1]?.fingerprint;
    if (successor === undefined) return size > retiredAt;
    return (
      keys[index]?.retiredAt !== retiredAt || !trusted.some((key) => key.fingerprint === successor)
    );
  });
}

export function keysTrustedFor(workspace: string, { keys = [], book }: Trust): KnownKey[] {
  return [...keys, ...(workstationIn(book, workspace)?.keys ?? [])];
}

type Signed = Pick<Contents, 'workspace' | 'keys' | 'size'>;

export function checkKey(contents: Contents, trust: Trust): Check {
  return checkSigner(contents, trust, (known) => checkRetiredSigner(contents, known));
}

export function checkSigner(
  contents: Signed,
  trust: Trust,
  ifRetired: (known: KnownKey[]) => Check,
): Check {
  const { workspace, keys } = contents;
  const signer = keys.at(-1)?.fingerprint;
  const isInFile = ({ fingerprint }: KnownKey) =>
    keys.some((key) => key.fingerprint === fingerprint);
  const other = trust.book?.workstations.find(
    (known) => known.workspace !== workspace && known.keys.some(isInFile),
  );
  if (other) {
    return failed('key', `Its key is that of ${other.label}, yet it names another workspace.`);
  }
  const trusted = keysTrustedFor(workspace, trust);
  if (!trusted.some(isInFile)) {
    const none = trust.hmacKey
      ? 'The HMAC key is for registers alone: a log needs the public key.'
      : 'No key was given.';
    const given = trusted.length ? 'It is not signed by a key that you gave.' : none;
    const advice = 'Compare that with a fingerprint that reached you by another route.';
    return failed('key', `${given} It names its own key as ${signer}. ${advice}`);
  }
  const misused = misusedRetiredKey(contents, trusted);
  if (misused) {
    const retired = `Key ${misused.fingerprint} was retired at event ${misused.retiredAt}`;
    return failed('key', `${retired}, and this file relies on it beyond that.`);
  }
  const isDirect = trusted.some(({ fingerprint }) => fingerprint === signer);
  const route = isDirect ? '' : ', to which a key that you trust handed over';
  const retired = trusted.filter(
    (key) => key.fingerprint === signer && key.retiredAt !== undefined,
  );
  if (retired.length > 0) return ifRetired(retired);
  const meaning =
    'A public key cannot forge it. If that key has since been retired, only a newer public.pem or log would say so.';
  return passed('key', `Signed by ${signer}${route}. ${meaning}`);
}

/** Whoever kept a retired key can sign a file that says it is older. Only a list of the real ones tells. */
function checkRetiredSigner({ checkpoint }: Contents, known: KnownKey[]): Check {
  const signedBy = `Signed by ${known[0]?.fingerprint}, which was retired at event ${known[0]?.retiredAt}`;
  const { root } = readCheckpoint(checkpoint);
  if (known.some(({ signed }) => signed?.includes(root))) {
    return passed('key', `${signedBy}. The log records that it signed this file before then.`);
  }
  if (known.some(({ signed }) => signed)) {
    const meaning = 'It is forged, or is from a history that a restore replaced.';
    return failed('key', `${signedBy}, and the log records no such export. ${meaning}`);
  }
  const caveat =
    'Its age is not proved: its key is retired, and whoever kept that key could have made it since. Check it with the current public.pem, or after witnessing a newer log.';
  return { ...passed('key', `${signedBy}. ${caveat}`), caveat };
}

export function checkHmac(
  hmac: { keyId: string; value: string; signed: Uint8Array },
  key: Uint8Array,
) {
  if (hmac.keyId !== hmacKeyIdOf(key)) {
    return failed('hmac', 'The HMAC key that you gave is not the one that this register names.');
  }
  if (base64.encode(hmacSha256(key, hmac.signed)) !== hmac.value) {
    return failed('hmac', 'The HMAC does not match: it or the register was changed.');
  }
  const meaning = 'Whoever can check an HMAC can also forge one, so it proves nothing to others.';
  return passed('hmac', `It was made by someone who holds this HMAC key. ${meaning}`);
}
