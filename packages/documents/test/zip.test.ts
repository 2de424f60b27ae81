import { buffer, text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { ZipFile } from "yazl";
import { formatOf, LIMITS, zipEntries } from "../src/light.ts";
import { saved } from "./drawing.ts";

function zipOf(files, options = {}) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name, options);
  zip.end();
  return buffer(zip.outputStream);
}

/** Where an entry's record starts in the zip's directory. */
const recordOf = (zip, name) => zip.lastIndexOf(name) - 46;

async function contentsOf(zip) {
  const contents = [];
  for await (const { name, open } of zipEntries(saved(zip)))
    contents.push([
      name,
      await open()
        .then(text)
        .catch(({ code }) => code),
    ]);
  return contents;
}

test("gives each file's name and bytes, and passes over resource forks and links", async () => {
  expect(await contentsOf(await zipOf({ "a/b/größe.txt": "one", "__MACOSX/a/._b": "fork", c: "two" }))).toEqual([
    ["a/b/größe.txt", "one"],
    ["c", "two"],
  ]);
  expect(await contentsOf(await zipOf({ link: "elsewhere" }, { mode: 0o120777 }))).toEqual([]);
});

test.each([
  ["../../up.png", "up.png"],
  ["/top/level.png", "top/level.png"],
  ["C:\\a\\..\\b.png", "C_/a/b.png"],
  ["a/.. /\0b.png", "a/_b.png"],
])("the name %j stays inside its folder", async (name, safe) => {
  const stand = "x".repeat(name.length);
  const zip = Buffer.from((await zipOf({ [stand]: "data" })).toString("latin1").replaceAll(stand, name), "latin1");
  expect(await contentsOf(zip)).toEqual([[safe, "data"]]);
});

test("a bad entry fails alone", async () => {
  const names = ["secret", "method", "flipped", "bomb", "liar", "good"];
  const zip = await zipOf(Object.fromEntries(names.map((name) => [name, "some text ".repeat(9)])));
  zip[recordOf(zip, "secret") + 8] |= 1;
  zip[recordOf(zip, "method") + 10] = 14;
  zip[recordOf(zip, "flipped") + 16] ^= 1;
  zip.writeUInt32LE(2 * LIMITS.zipAllowance, recordOf(zip, "bomb") + 24);
  zip.writeUInt32LE(5, recordOf(zip, "liar") + 24);
  const outcomes = (await contentsOf(zip)).map(([, outcome]) => outcome);
  expect(outcomes).toEqual(["locked", "unsupported", "corrupt", "too-large", "corrupt", "some text ".repeat(9)]);
});

test("a zip that would unpack to too much in all is refused before its first entry", async () => {
  const zip = await zipOf({ first: "a", second: "b" });
  for (const name of ["first", "second"]) zip.writeUInt32LE(LIMITS.zipAllowance, recordOf(zip, name) + 24);
  await expect(zipEntries(saved(zip)).next()).rejects.toMatchObject({ code: "too-large" });
});

test("zips nest only so deep", async () => {
  async function innermost(zip, within) {
    for await (const entry of zipEntries(saved(zip), within)) {
      const bytes = await buffer(await entry.open());
      return (await formatOf(bytes)) === "ZIP" ? await innermost(bytes, entry) : bytes.toString();
    }
  }
  let zip = "core";
  for (let depth = 0; depth < LIMITS.zipNesting; depth++) zip = await zipOf({ inner: zip });
  expect(await innermost(zip)).toBe("core");
  await expect(innermost(await zipOf({ inner: zip }))).rejects.toMatchObject({ code: "too-large" });
});

test("a zip that is cut short is corrupt", async () => {
  await expect(contentsOf((await zipOf({ a: "one" })).subarray(0, 40))).rejects.toMatchObject({ code: "corrupt" });
});

test("an Office file is no archive, even when its first entry is longer than the head", async () => {
  const types = `<Types>${" ".repeat(20_000)}</Types>`;
  expect(await formatOf(await zipOf({ "[Content_Types].xml": types }, { compress: false }))).toBe("Office Open XML");
  expect(await formatOf(await zipOf({ "notes.txt": types }, { compress: false }))).toBe("ZIP");
});
