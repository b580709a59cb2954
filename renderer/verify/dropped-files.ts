import type { DropItem } from 'react-aria-components';
import type { Dropped } from './use-reports.ts';

type Handle = FileSystemFileHandle | FileSystemDirectoryHandle;
type Many<Item> = Iterable<Item> | AsyncIterable<Item>;

/** A dropped item and a file system handle differ only in how a folder is listed. */
export async function filesIn(
  items: Many<DropItem | Handle | null>,
  folder = '',
): Promise<Dropped[]> {
  const files: Dropped[] = [];
  for await (const item of items) {
    if (item?.kind === 'file') files.push({ file: await item.getFile(), name: folder + item.name });
    if (item?.kind !== 'directory') continue;
    const inside = 'values' in item ? item.values() : item.getEntries();
    files.push(...(await filesIn(inside, `${folder}${item.name}/`)));
  }
  return files;
}

/**
 * In a page opened from a file, Chromium lists a dropped folder only through its handle, which
 * must be asked for while the drop event lasts.
 */
export function handlesIn({ items }: DataTransfer): Promise<(Handle | null)[]> | undefined {
  const offered: (DataTransferItem & { getAsFileSystemHandle?(): Promise<Handle | null> })[] = [
    ...items,
  ];
  const handles =
    location.protocol === 'file:'
      ? offered.flatMap((item) => item.getAsFileSystemHandle?.() ?? [])
      : [];
  return handles.length > 0 ? Promise.all(handles) : undefined;
}
