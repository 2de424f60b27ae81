import { expect, test } from "vitest";
import { tokenBytes } from "../src/local/token-bytes.ts";

function bytesOf(...pieces) {
  const tokenizer = { all_special_ids: [0], get_vocab: () => new Map(pieces.map((piece, token) => [piece, token])) };
  return tokenBytes(tokenizer).map((bytes) => bytes && Buffer.from(bytes).toString("hex"));
}

test("byte-level pieces give their bytes, also part of a character", () => {
  expect(bytesOf("<end>", "Ġa", "Ċ", "ç¥", "ç¥¨", "Ń")).toEqual([undefined, "2061", "0a", "e7a5", "e7a5a8", "ad"]);
});

test("SentencePiece's pieces and byte tokens give theirs", () => {
  expect(bytesOf("</s>", "▁a", "<0x0A>", "<0xE7>", "票")).toEqual([undefined, "2061", "0a", "e7", "e7a5a8"]);
});
