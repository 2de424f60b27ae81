import { type ReactNode, useEffect, useState } from "react";
import { go } from "../address.ts";
import { counted } from "../format.ts";
import { client, refreshLists } from "../server.ts";
import { alarm, dismiss, tell } from "./notices.tsx";

type Named = [name: string, file: File];

async function upload(route: string, files: Named[]): Promise<void> {
  if (files.length === 0) return;
  const body = new FormData();
  for (const [name, file] of files) body.append("file", file, name);
  tell({ topic: "upload", kind: "busy", text: `Sending ${counted(files.length, "file")}…` });
  const { id } = await client.json<{ id: string }>("POST", route, { body }).finally(() => dismiss("upload"));
  refreshLists(id);
  go(id);
}

function named(files: FileList): Named[] {
  return [...files].map((file) => [file.name, file]);
}

export function chooseFiles(route: string): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => upload(route, named(input.files!)).catch(alarm));
  input.click();
}

async function filesBelow(entry: FileSystemEntry): Promise<Named[]> {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    return [[entry.fullPath.slice(1), file]];
  }
  const [reader, found] = [(entry as FileSystemDirectoryEntry).createReader(), [] as Named[][]];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (some.length === 0) return found.flat();
    found.push(...(await Promise.all(some.map(filesBelow))));
  }
}

async function filesIn({ items, files }: DataTransfer): Promise<Named[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return named(files);
  return (await Promise.all(entries.map(filesBelow))).flat();
}

/** Takes files and folders that are dropped anywhere on the page, and pictures that are pasted. */
export function DropTarget({ route }: { route: string }): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const take = (data: DataTransfer | null): unknown =>
      data &&
      filesIn(data)
        .then((files) => upload(route, files))
        .catch(alarm);
    function drag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") take(event.dataTransfer);
    }
    const { signal } = listening;
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, drag, { signal });
    addEventListener("paste", (event) => event.target instanceof HTMLInputElement || take(event.clipboardData), {
      signal,
    });
    return () => listening.abort();
  }, [route]);
  return isOver && <div className="dropping">Drop to read the charts</div>;
}

export function DropZone({ route }: { route: string }): ReactNode {
  return (
    <button type="button" className="drop-zone" onClick={() => chooseFiles(route)}>
      <b>Drop charts here, or choose files</b>
      <span>PDFs, scans, images, zips and whole folders. You can paste a screenshot, too.</span>
    </button>
  );
}
