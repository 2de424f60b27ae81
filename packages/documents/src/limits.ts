import { DocumentError } from "./errors.ts";

const MIB = 2 ** 20;

export const LIMITS = {
  /** Of one document. A zip may be any size. */
  bytes: 2048 * MIB,
  /** An SVG is parsed whole, in memory. */
  svgBytes: 64 * MIB,
  pages: 20_000,
  /** Of one picture or page. An A0 sheet scanned at 300 dpi has 140 million. */
  pixels: 250_000_000,
  zipEntries: 1_000_000,
  /** How many times its own size a zip, or one entry, may unpack to once it is past `zipAllowance`. */
  zipExpansion: 200,
  /** Bytes that may be unpacked whatever the expansion: a blank uncompressed scan packs a thousandfold. */
  zipAllowance: 512 * MIB,
  /** Zips inside zips, the outermost included. */
  zipNesting: 4,
} as const;

/** Throws `too-large` when `subject`, such as "The PDF", has more of something than `limit`. */
export function refusePast(limit: number, count: number, subject: string, things: string): void {
  if (count <= limit) return;
  const [has, most] = [count, limit].map((number) => Math.ceil(number).toLocaleString("en"));
  throw new DocumentError("too-large", `${subject} is too large: ${has} ${things}, and the limit is ${most}`);
}
