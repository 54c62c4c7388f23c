const MANIFEST_NAME = /\.(ya?ml|json)$/i;

export interface PickedFile {
  path: string;
  file: File;
}

const isHiddenName = (name: string) => name.startsWith('.') || name === 'node_modules';

/** A file that was named is always read; one inside a folder only if it looks like a manifest. */
function isWanted(path: string): boolean {
  const [, ...inside] = path.split('/');
  return inside.length === 0 || (MANIFEST_NAME.test(path) && !inside.some(isHiddenName));
}

export function pickedFiles(files: File[]): PickedFile[] {
  return files
    .map((file) => ({ path: file.webkitRelativePath || file.name, file }))
    .filter(({ path }) => isWanted(path));
}

async function filesIn(entry: FileSystemEntry): Promise<PickedFile[]> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    if (!isWanted(path)) return [];
    const file = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    return [{ path, file }];
  }
  if (path.includes('/') && isHiddenName(entry.name)) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: PickedFile[] = [];
  for (;;) {
    // A folder is read in batches, of which the last is empty.
    const batch = await new Promise<FileSystemEntry[]>((...settle) =>
      reader.readEntries(...settle),
    );
    if (batch.length === 0) return found;
    found.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

/** Must be called during the drop event, after which the items are gone. */
export async function droppedFiles({ items }: DataTransfer): Promise<PickedFile[]> {
  const found = [...items].map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : pickedFiles(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
}
