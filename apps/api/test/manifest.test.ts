import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withScratch } from "@unchart/storage";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { manifestRows } from "../src/batches/manifest.ts";

function read(content) {
  return withScratch(async (folder) => {
    await writeFile(join(folder, "manifest"), content);
    const rows = [];
    for await (const { at: _, ...row } of manifestRows(join(folder, "manifest"), content.length)) rows.push(row);
    return rows;
  });
}

const ROWS = [
  { source: "été/a.pdf", id: "007", metadata: { team: "Zürich, Süd" } },
  { source: "b.png", id: undefined, metadata: { team: null } },
];
const CSV = 'source,id,team\nété/a.pdf,007,"Zürich, Süd"\nb.png,,\n';
const OBJECTS = [
  { source: "été/a.pdf", id: "007", team: "Zürich, Süd" },
  { path: "b.png", metadata: { team: null } },
];

test.each([
  ["plain CSV", CSV],
  ["a mark and CRLF", `\uFEFF${CSV.replaceAll("\n", "\r\n")}`],
  [
    "Excel's Unicode text",
    Buffer.from("\uFEFFsource\tid\tteam\r\nété/a.pdf\t007\tZürich, Süd\r\nb.png\r\n", "utf16le"),
  ],
  [
    "a title, semicolons and empty rows",
    "sep=;\nOur files\n\n File Path ;ID;team;\nété/a.pdf;007;Zürich, Süd;\n;;;\nb.png;;;",
  ],
  ["JSON Lines", `${OBJECTS.map((row) => JSON.stringify(row)).join("\r\n\r\n")}\n`],
  [
    "fenced JSON Lines with a comment",
    ["```json", "// today", ...OBJECTS.map((row) => JSON.stringify(row)), "```"].join("\n"),
  ],
  ["fenced CSV", `\`\`\`\n${CSV}\`\`\`\n`],
  ["a JSON array", JSON.stringify(OBJECTS, null, 2)],
])("a manifest is read from %s", async (_, content) => {
  expect(await read(content)).toEqual(ROWS);
});

test("a bare list of paths is a manifest", async () => {
  expect((await read('in/a.pdf\n\n"in/b, c.pdf"\n')).map(({ source }) => source)).toEqual(["in/a.pdf", "in/b, c.pdf"]);
});

test.each([
  [Buffer.from(CSV, "latin1"), "line 2 has bytes that are not UTF-8"],
  [" \n", "is empty"],
  ["name,team\na.pdf,x", "no column is named source"],
  ["source,id\na.pdf,1\n,2", 'line 3 has no "source"'],
  ["source,id\na,b.pdf,1", "line 2 has more fields"],
  ["source,team,team\na.pdf,1,2", 'two columns named "team"'],
  ['source,id\n"a.pdf,1\nb.pdf,2', "not CSV"],
  ['source\tnote\na.pdf\t"wide\nb.pdf\t\nc.pdf\t12"\n', 'runs on to line 4, over the row "b.pdf\\t"'],
  ['source\tnote\tteam\n/in/1\t"wide\tx\n/in/2\t12"\ty\n', "runs on to line 3"],
  ['id,source,note\n1,a.pdf,"wide\n2,b.pdf,12"\n', "runs on to line 3"],
  ['source\n"/in/1\n/in/2"\n', "runs on to line 3"],
  ['{"source":"a.pdf"}\n{"source":', "line 2 is not JSON"],
  ['{"source":"a.pdf","id":12345678901234567890}', "put it in quotes"],
])("%j is refused with the cause", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test("a quote inside a value of a TSV is kept, and so is a note of several lines", async () => {
  const rows = await read('source\tnote\na.pdf\t12" wide\nb.pdf\t"two\nlines"\nc.pdf\t5" deep\n');
  expect(rows.map(({ metadata }) => metadata.note)).toEqual(['12" wide', "two\nlines", '5" deep']);
  expect(await read('note,source\n"two\nlines",a.pdf\n')).toMatchObject([{ metadata: { note: "two\nlines" } }]);
});

test("whatever a CSV writer quotes comes back the same", async () => {
  const value = fc.stringMatching(/^[a-zé][a-z,;"\t\n |]*[a-z]$/);
  const property = fc.asyncProperty(
    fc.array(fc.tuple(value, value), { minLength: 1 }),
    fc.constantFrom(",", ";", "|"),
    async (rows, delimiter) => {
      const back = await read(stringify([["source", "note"], ...rows], { delimiter }));
      expect(back.map(({ source, metadata }) => [source, metadata.note])).toEqual(rows);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 60 });
});
