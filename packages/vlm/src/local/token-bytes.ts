import type { Tokenizer } from "./transformers.ts";

/** Byte-level BPE writes a printable byte as itself, and numbers the others from U+0100. */
function byteAlphabet(): Map<string, number> {
  const isPrintable = (byte: number): boolean => (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte !== 0xad);
  let next = 0x100;
  return new Map(
    Array.from({ length: 256 }, (_, byte) => [String.fromCharCode(isPrintable(byte) ? byte : next++), byte]),
  );
}

function sentencePieceBytes(piece: string): Uint8Array {
  const hex = /^<0x([0-9A-F]{2})>$/.exec(piece)?.[1];
  return hex ? Buffer.from(hex, "hex") : Buffer.from(piece.replaceAll("▁", " "));
}

/** Each token's bytes, by its id. Decoding tokens one at a time would lose those that are part of a character. */
export function tokenBytes(tokenizer: Pick<Tokenizer, "get_vocab" | "all_special_ids">): (Uint8Array | undefined)[] {
  const pieces = tokenizer.get_vocab();
  const special = new Set(tokenizer.all_special_ids);
  const alphabet = byteAlphabet();
  const byteLevelBytes = (piece: string): Uint8Array =>
    [...piece].every((character) => alphabet.has(character))
      ? Uint8Array.from(piece, (character) => alphabet.get(character)!)
      : Buffer.from(piece);
  const bytesOf = pieces.has("<0x0A>") ? sentencePieceBytes : byteLevelBytes;
  const tokens: (Uint8Array | undefined)[] = [];
  for (const [piece, token] of pieces) tokens[token] = special.has(token) ? undefined : bytesOf(piece);
  return tokens;
}
