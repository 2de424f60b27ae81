import { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { asCorrupt, DocumentError } from "./errors.ts";
import { LIMITS, refusePast } from "./limits.ts";

/** What a zip and all the zips inside it have left to spend, so that nesting cannot multiply the limits. */
interface Budget {
  bytes: number;
  entries: number;
}

export interface ZipEntry {
  /** A relative path with `/` between its parts, which stays inside any folder that it is joined to. May repeat. */
  name: string;
  /** Unpacked. */
  size: number;
  /** Call before the loop over the entries ends. Both the call and the stream fail with a `DocumentError`. */
  open(): Promise<Readable>;
  /** How many zips the entry lies in. */
  depth: number;
  budget: Budget;
}

function safeName(entry: Entry): string {
  const name = yauzl.getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
  const parts = name.replace(/[\p{Cc}:]/gu, "_").split(/[/\\]/);
  return parts.filter((part) => !/^[. ]*$/.test(part)).join("/") || "_";
}

/** False for folders, links and the resource forks that macOS adds. */
function isFile(entry: Entry): boolean {
  const isLink = entry.externalFileAttributes >>> 28 === 0xa;
  return !isLink && !/[/\\]$|^__MACOSX\//.test(entry.fileNameRaw.toString("latin1"));
}

function mayUnpackTo(packedSize: number): number {
  return Math.max(LIMITS.zipAllowance, packedSize * LIMITS.zipExpansion);
}

function sizeLimit(entry: Entry): number {
  return Math.min(LIMITS.bytes, mayUnpackTo(entry.compressedSize));
}

async function* checked(stream: Readable, entry: Entry): AsyncGenerator<Buffer> {
  let checksum = 0;
  try {
    for await (const chunk of stream) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error("its checksum is wrong");
  } catch (error) {
    throw asCorrupt("The ZIP entry", error);
  }
}

async function openEntry(zip: ZipFile, entry: Entry): Promise<Readable> {
  if (entry.isEncrypted()) throw new DocumentError("locked", "The ZIP entry is encrypted; unpack it first");
  if (!entry.canDecodeFileData()) {
    throw new DocumentError("unsupported", `ZIP compression method ${entry.compressionMethod} is not supported`);
  }
  refusePast(sizeLimit(entry), entry.uncompressedSize, "The ZIP entry", "bytes unpacked");
  const stream = await zip.openReadStreamPromise(entry).catch((error: unknown) => {
    throw asCorrupt("The ZIP entry", error);
  });
  return Readable.from(checked(stream, entry), { objectMode: false });
}

/** Sizes are as declared, which is safe because yauzl fails a stream that outgrows its own. */
async function chargeFor(zip: ZipFile, budget: Budget): Promise<void> {
  refusePast(budget.entries, zip.entryCount, "The ZIP", "entries");
  let bytes = 0;
  for await (const entry of zip.eachEntry()) {
    // An entry past its own limit is refused alone, and costs nothing.
    if (entry.uncompressedSize <= sizeLimit(entry)) bytes += entry.uncompressedSize;
    refusePast(budget.bytes, bytes, "The ZIP", "bytes unpacked");
  }
  budget.entries -= zip.entryCount;
  budget.bytes -= bytes;
}

/** The files in a zip, in its own order. For a zip that came out of another, pass the entry that it was as `within`. */
export async function* zipEntries(path: string, within?: ZipEntry): AsyncGenerator<ZipEntry> {
  const depth = (within?.depth ?? 0) + 1;
  refusePast(LIMITS.zipNesting, depth, "The ZIP", "levels of nesting");
  // Left to decode names itself, yauzl gives up on the whole zip at the first unsafe one.
  const open = (): Promise<ZipFile> => yauzl.openPromise(path, { decodeStrings: false, autoClose: false });
  let zip: ZipFile | undefined;
  try {
    zip = await open();
    const budget = within?.budget ?? { bytes: mayUnpackTo(zip.fileSize), entries: LIMITS.zipEntries };
    await chargeFor(zip, budget);
    zip.close();
    const reopened = await open();
    zip = reopened;
    for await (const entry of reopened.eachEntry()) {
      if (!isFile(entry)) continue;
      const size = entry.uncompressedSize;
      yield { name: safeName(entry), size, open: () => openEntry(reopened, entry), depth, budget };
    }
  } catch (error) {
    throw asCorrupt("The ZIP", error);
  } finally {
    zip?.close();
  }
}
