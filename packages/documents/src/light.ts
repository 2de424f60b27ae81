// What a process needs to sort files without decoding them: none of this loads sharp or PDFium.
export * from "./errors.ts";
export * from "./formats.ts";
export * from "./limits.ts";
export * from "./zip.ts";
