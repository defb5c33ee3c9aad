// Files and folders that are dropped on the page, or picked in the system's dialog.

import { el } from "./dom";

export interface DroppedFile {
  /** Starts with the dropped folder's name, if it came in one. */
  path: string;
  file: File;
}

async function filesBelow(entry: FileSystemEntry): Promise<DroppedFile[]> {
  if (entry.name.startsWith(".")) {
    return [];
  }
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: DroppedFile[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) {
      return found;
    }
    found.push(...(await Promise.all(batch.map(filesBelow))).flat());
  }
}

async function filesOf(item: DataTransferItem): Promise<DroppedFile[]> {
  const entry = item.webkitGetAsEntry();
  const file = item.getAsFile();
  return entry ? filesBelow(entry) : file ? [{ path: file.name, file }] : [];
}

export function onDrop(receive: (files: DroppedFile[]) => unknown): void {
  const hasFiles = (event: DragEvent): boolean => !!event.dataTransfer?.types.includes("Files");
  const highlight = (on: boolean): boolean => document.body.classList.toggle("dropping", on);
  document.addEventListener("dragleave", (event) => event.relatedTarget ?? highlight(false));
  document.addEventListener("dragover", (event) => {
    if (highlight(hasFiles(event))) {
      event.preventDefault();
    }
  });
  document.addEventListener("drop", async (event) => {
    highlight(false);
    if (hasFiles(event)) {
      event.preventDefault();
      const items = [...(event.dataTransfer?.items ?? [])];
      await receive((await Promise.all(items.map(filesOf))).flat());
    }
  });
}

/** `accept` is as for an input element. With `webkitdirectory`, a whole folder is picked. */
export function pickFiles(accept: string, webkitdirectory = false): Promise<DroppedFile[]> {
  const input = el("input", { type: "file", accept, multiple: true, webkitdirectory });
  input.click();
  return new Promise((resolve) => {
    input.oncancel = input.onchange = () =>
      resolve(
        [...(input.files ?? [])].map((file) => ({
          path: file.webkitRelativePath || file.name,
          file,
        })),
      );
  });
}
