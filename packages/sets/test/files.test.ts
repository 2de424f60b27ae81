import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folderWith } from "../../../test/support/processes.ts";
import { parseCsv, readCsv } from "../src/csv-file.ts";
import { loadSet } from "../src/evaluate/set.ts";
import { worldBankIndicators } from "../src/generate/world-bank.ts";

const indicatorsIn = (content) => readCsv(join(folderWith({ "a.csv": content }), "a.csv"), worldBankIndicators);
const country = (name, values) => ({ name, values: new Map(values) });
const GDP = [
  {
    name: "GDP, total (US$)",
    countries: [
      country("Côte d'Ivoire", [[2019, 1.25]]),
      country("Korea, Rep.", [
        [2019, 1.6e12],
        [2020, -0.5],
      ]),
    ],
  },
];
const DATABANK = `Series Name,Series Code,Country Name,Country Code,2019 [YR2019],2020 [YR2020]
"GDP, total (US$)",NY.GDP,Côte d'Ivoire,CIV,1.25,..
"GDP, total (US$)",NY.GDP,"Korea, Rep.",KOR,1600000000000,-0.5
,,,,,
Data from database: World Development Indicators,,,,,
Last Updated: 07/01/2025,,,,,`;

test.each([
  [
    "the portal",
    `\uFEFF"Data Source","World Development Indicators",\r\n\r\n"Last Updated Date","2025-07-01",\r\n\r
"Country Name","Country Code","Indicator Name","Indicator Code","2019","2020",\r
"Côte d'Ivoire","CIV","GDP, total (US$)","NY.GDP","1.25","",\r
"Korea, Rep.","KOR","GDP, total (US$)","NY.GDP","1600000000000","-0.5",\r\n`,
  ],
  ["DataBank", DATABANK],
  ["DataBank, in UTF-16", Buffer.from(`\uFEFF${DATABANK}`, "utf16le")],
  [
    "DataBank, with years down the side",
    `Time,Time Code,Country Name,Country Code,"GDP, total (US$) [NY.GDP]"
2019,YR2019,Côte d'Ivoire,CIV,1.25\n2019,YR2019,"Korea, Rep.",KOR,1600000000000\n2020,YR2020,"Korea, Rep.",KOR,-0.5`,
  ],
  [
    "a German Excel",
    `Data Source;World Development Indicators;;;;\n;;;;;\nCountry Name;Country Code;Indicator Name;Indicator Code;2019;2020
Côte d'Ivoire;CIV;GDP, total (US$);NY.GDP;1,25;\nKorea, Rep.;KOR;GDP, total (US$);NY.GDP;1,6E+12;-0,5`,
  ],
])("a World Bank file from %s is read", async (_, content) => {
  expect(await indicatorsIn(content)).toEqual(GDP);
});

test.each([
  ["Country Code,Region,IncomeGroup\nABW,Caribbean,High", /"Country Name"/],
  [DATABANK.replace("1.25", "1.2.5"), /"1.2.5", for Côte d'Ivoire in 2019/],
  [DATABANK.replace('"Korea, Rep."', "Korea, Rep."), /more cells than the header/],
  [Buffer.from(DATABANK, "latin1"), /UTF-8/],
  ["PK\x03\x04", /zip/],
])("a file that cannot be read says why", async (content, why) => {
  await expect(indicatorsIn(content)).rejects.toThrow(why);
});

test("rows survive any delimiter, quoting and line ending", () => {
  const cell = fc.stringMatching(/^[a-zé1][a-z ,;"'.1\n]{0,6}[a-z1]$/);
  const tables = fc
    .integer({ min: 2, max: 5 })
    .chain((width) => fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 4, maxLength: 8 }));
  const options = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t"),
    record_delimiter: fc.constantFrom("\n", "\r\n"),
    quoted: fc.boolean(),
    quoted_match: fc.constant(/\n/),
  });
  fc.assert(
    fc.property(tables, options, (rows, saved) => {
      expect(parseCsv(stringify(rows, saved)).rows).toEqual(rows);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test("a set is found flat or in png/ and tables/, with its manifest", async () => {
  const table = "Characteristic,Share\n2020*,45.5%\n2019,4-\n";
  const manifest = "name\ttype\ttags\na\tline\tlog-y\n";
  const flat = { "a.jpg": "", "a.csv": table, "b.png": "", "._a.png": "", "manifest.tsv": manifest };
  const split = { "png/a.png": "", "tables/a.csv": table, "png/b.png": "", "manifest.tsv": manifest };
  for (const files of [flat, split]) {
    const { charts, passedOver } = await loadSet(folderWith(files));
    const truth = {
      rows: ["2020*", "2019"],
      columns: ["Share"],
      entries: [[{ value: 45.5 }], [undefined]],
      strays: ["4-"],
    };
    expect(charts).toMatchObject([{ name: "a", kind: "line", logs: { x: false, y: true }, truth }]);
    expect(passedOver).toHaveLength(1);
  }
  await expect(loadSet(folderWith({ "a.png": "" }))).rejects.toThrow(/no picture with a table/);
});
