import { create } from 'zustand';
import { toErrorBody } from '../../gateway/contract/errors.ts';
import { emptyBook, parseBook, type AuditorBook } from '../../gateway/verifier/auditor-book.ts';
import type { KnownKey } from '../../gateway/verifier/report.ts';
import type { Trust } from '../../gateway/verifier/trust.ts';

const STORAGE_KEY = 'sallyport.auditor-book';

export interface TrustState {
  /** Given for this visit alone, each under the name of its file. */
  publicKeys: { name: string; keys: KnownKey[] }[];
  hmac?: { name: string; key: Uint8Array };
  book?: AuditorBook;
  /** Why the stored book could not be read. It is then never written over. */
  bookProblem?: string;
}

function storedBook(): Pick<TrustState, 'book' | 'bookProblem'> {
  try {
    const text = localStorage.getItem(STORAGE_KEY);
    return { book: text === null ? emptyBook() : parseBook(text, 'The stored book') };
  } catch (error) {
    return { bookProblem: toErrorBody(error).message };
  }
}

export const useTrust = create<TrustState>(() => ({ publicKeys: [], ...storedBook() }));

// Another tab may have witnessed something, which this one must not write over.
addEventListener('storage', () => useTrust.setState(storedBook()));

export function keepBook(book: AuditorBook): void {
  localStorage.setItem(STORAGE_KEY, JSON.stringify(book));
  useTrust.setState({ book, bookProblem: undefined });
}

export function addPublicKeys(name: string, keys: KnownKey[]): void {
  const others = useTrust
    .getState()
    .publicKeys.filter((given) => given.keys[0]?.fingerprint !== keys[0]?.fingerprint);
  useTrust.setState({ publicKeys: [...others, { name, keys }] });
}

export function trustOf({ publicKeys, hmac, book }: TrustState): Trust {
  return { keys: publicKeys.flatMap(({ keys }) => keys), hmacKey: hmac?.key, book };
}
