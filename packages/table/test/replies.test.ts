import fc from "fast-check";
import { expect, test } from "vitest";
import { parseReply, rowsOf, toCsv } from "../src/index.ts";

const read = (reply) => toCsv(parseReply(reply).table);
const PLAIN = "Year,Kenya,Peru\n2018,1.5,20\n2019,-2,1200\n";

test.each([
  ["TSV", "Year\tKenya\tPeru\n2018\t1.5\t20\n2019\t-2\t1200"],
  ["CRLF and a fence", "```tsv\r\nYear\tKenya\tPeru\r\n2018\t1.5\t20\r\n2019\t-2\t1200\r\n```"],
  ["Markdown", "| **Year** | Kenya | Peru |\n|:--|--:|---|\n| 2018 | 1.5 | 20 |\n| 2019 | −2 | 1,200 |"],
  ["quoted CSV", 'Year,Kenya,Peru\n2018,1.5,20\n2019,(2),"1,200"'],
  ["CSV with a bare grouped number", "Year,Kenya,Peru\n2018,1.5,20\n2019,-2.0,1,200"],
  ["semicolons and decimal commas", "Year;Kenya;Peru\n2018;1,5;20\n2019;-2;1.200"],
  ["aligned columns", "Year   Kenya  Peru\n2018   1.5    20\n2019   -2     1.2k"],
  ["spelled-out tabs", "Year\\tKenya\\tPeru\n2018\\t1.5\\t20\n2019\\t-2\\t1200"],
  ["prose around", `Sure, here it is:\n\n${PLAIN}\nIn 2019, 1200 was the peak, as shown.`],
  ["prose touching", `Here is the table, as asked:\n${PLAIN}Note, values are estimates.`],
  ["reasoning with a draft", `<think>Year\tKenya\n2018\t9\n2019\t9\n2020\t9</think>\n${PLAIN}`],
  ["a draft, then the answer", `Year,Kenya,Peru\n2018,9,9\n2019,9,9\nLet me correct that:\n${PLAIN}`],
  ["a title line", "Exports\t\t\nYear\tKenya\tPeru\n2018\t1.5\t20\n2019\t-2\t1200"],
  ["empty lines between rows", "Year\tKenya\tPeru\n\n2018\t1.5\t20\n\n2019\t-2\t1200\n"],
  ["a cell too many", "Year\tKenya\tPeru\n2018\t1.5\t20\tpeak\n2019\t-2\t1200\t\t\n2020\tnan\tnan"],
  ["long form", "Year\tCountry\tValue\n2018\tKenya\t1.5\n2018\tPeru\t20\n2019\tKenya\t-2\n2019\tPeru\t1200"],
  ["series one after another", "Year\tKenya\tPeru\n2018\t1.5\t\n2019\t-2\t\n2018\t\t20\n2019\t\t1200"],
])("reads %s", (_, reply) => {
  expect(read(reply)).toBe(PLAIN);
});

test("a missing or unreadable cell is missing, never zero", () => {
  expect(read("x\tA\tB\na\tnan\t1\nb\t2\nc\nd\tabout half\t0")).toBe("x,A,B\na,,1\nb,2,\nd,,0\n");
});

test("rows with no values under the header are not taken for it", () => {
  expect(read("x\tA\tB\na\tnan\tnan\nb\t\t\nc\t1\t2")).toBe("x,A,B\nc,1,2\n");
  expect(read("x\tA\na\t\nb\t1")).toBe("x,A\nb,1\n");
});

test("repeated labels keep their own rows and columns", () => {
  expect(read("x\tA\tA\nJan\t1\t2\nJan\t3\t4")).toBe("x,A,A\nJan,1,2\nJan,3,4\n");
});

test("headers may be years, lack their corner, or be absent", () => {
  expect(read("Country\t2018\t2019\nKenya\t1\t2")).toBe("Country,2018,2019\nKenya,1,2\n");
  expect(read("Sales\t\t\nCountry\t2018\t2019\nKenya\t1\t2")).toBe("Country,2018,2019\nKenya,1,2\n");
  expect(read("A\tB\n2018\t1\t2\n2019\t3\t4")).toBe("x,A,B\n2018,1,2\n2019,3,4\n");
  expect(read("Kenya\t1\nPeru\t2")).toBe("x,\nKenya,1\nPeru,2\n");
});

test("a bare comma in a CSV label stays in the label", () => {
  expect(read("Country,GDP\nKorea, Rep.,5\nPeru,2")).toBe('Country,GDP\n"Korea, Rep.",5\nPeru,2\n');
});

test.each([
  ["empty", " \n```\n```"],
  ["empty", "<think>The chart shows"],
  ["no-chart", "NO CHART"],
  ["refused", "I’m sorry, I can’t help with that."],
  ["no-table", "The chart shows that in 2019, 12 countries grew."],
  ["looping", `x\ty\n${"2019\t5\n".repeat(200)}`],
  ["looping", `x\ty\n${"a\t5\nb\t6\n".repeat(8)}`],
])("a %s reply has no table", (outcome, reply) => {
  expect(parseReply(reply)).toEqual({ outcome });
});

test("a flat series is no loop", () => {
  const reply = `x\ty\n${Array.from({ length: 300 }, (_, year) => `${1700 + year}\t0\n`).join("")}`;
  expect(parseReply(reply).table.series[0].points).toHaveLength(300);
});

test("a label never becomes a formula, and negative numbers stay numbers", () => {
  expect(read("x\t=SUM(A1)\n@cmd\t-1\n-5\t2\n+1-1\t3")).toBe("x,'=SUM(A1)\n'@cmd,-1\n-5,2\n'+1-1,3\n");
});

test("any table survives any of the formats", () => {
  const name = fc.stringMatching(/^[A-Z][a-z]{4,8}( [a-z]{2,5})?$/);
  const value = fc.integer({ min: -1e7, max: 1e7 }).map((n) => n / 100);
  const table = fc.integer({ min: 1, max: 4 }).chain((width) =>
    fc.record({
      names: fc.array(name, { minLength: width, maxLength: width }),
      rows: fc.uniqueArray(fc.tuple(name, fc.array(value, { minLength: width, maxLength: width })), {
        minLength: 1,
        selector: ([label]) => label,
      }),
    }),
  );
  const formats = [(c) => c.join("\t"), (c) => c.join(","), (c) => c.join("; "), (c) => `| ${c.join(" | ")} |`];
  fc.assert(
    fc.property(table, fc.constantFrom(...formats), fc.boolean(), ({ names, rows }, format, fenced) => {
      const text = [["Label", ...names], ...rows.map((row) => row.flat())].map(format).join("\n");
      const parsed = parseReply(fenced ? `Here you are:\n\`\`\`\n${text}\n\`\`\`\nDone.` : text).table;
      expect(parsed.series.map((series) => series.name)).toEqual(names);
      expect(rowsOf(parsed).map(({ x, points }) => [x, points.map((point) => point.value)])).toEqual(rows);
    }),
    { seed: 3, numRuns: 300 },
  );
});

test("no text makes the parser throw or invent a value", () => {
  const piece = fc.constantFrom("\t", "\n", ",", "|", '"', "```", ";", "  ", "1", "2.5", "-", "a", "nan", "</think>");
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 60, size: "max" }), (reply) => {
      const { outcome, table } = parseReply(reply);
      expect(table !== undefined).toBe(outcome === "table");
      for (const point of table?.series.flatMap(({ points }) => points) ?? []) {
        expect(Number.isFinite(point.value)).toBe(true);
        expect(point.x).toBeTypeOf("string");
      }
    }),
    { seed: 4, numRuns: 2000 },
  );
});

test("a reply tells the kind, each series' mark and unit, and its dates", () => {
  const { table } = parseReply(`**Kind:** combo chart
series: Sales | north | bar | US$ 1,000
- series: Growth | line | 2010 = 100
series: Rest | cloud | none

\`\`\`tsv
Month\tSales | north\tgrowth\tRest
Jun-23 [2023-06]\t1\t2\t3
Smith [2004]\t4\t5\t6
\`\`\``);
  expect(table.kind).toBe("combo");
  expect(table.series.map(({ mark, unit }) => [mark, unit])).toEqual([
    ["bar", "US$ 1,000"],
    ["line", "2010 = 100"],
    [undefined, undefined],
  ]);
  expect(table.series[0].points).toEqual([
    { x: "Jun-23", xDate: "2023-06", slot: 0, value: 1 },
    { x: "Smith [2004]", slot: 1, value: 4 },
  ]);
});

test.each([
  ["3.5 [3.1 to 3.9]", 3.5, [3.1, 3.9]],
  ["-2 [-3, -2]", -2, [-3, -2]],
  ["0.85 (0.70–1.02)", 0.85, [0.7, 1.02]],
  ["-0.5 (-0.9--0.1)", -0.5, [-0.9, -0.1]],
  ["3,5 ± 0,4", 3.5, [3.1, 3.9]],
  ["20 ± 5%", 20, undefined],
  ["12 (30%)", 12, undefined],
  ["5 [7 to 9]", 5, undefined],
])("%s is %d with the error bar %j", (cell, value, errorBar) => {
  const [point] = parseReply(`x\tA\n2 [1 to 4]\t${cell}`).table.series[0].points;
  expect(point).toEqual({ x: "2", slot: 0, value, errorBar, xErrorBar: [1, 4] });
});

test("error bars are read as they were written, and change no value", () => {
  const number = fc.integer({ min: -9999, max: 9999 }).map((hundredths) => hundredths / 100);
  const cell = fc.uniqueArray(number, { minLength: 3, maxLength: 3 }).map((ends) => ends.sort((a, b) => a - b));
  fc.assert(
    fc.property(fc.array(cell, { minLength: 2, maxLength: 6 }), fc.constantFrom("\t", " | ", ","), (cells, gap) => {
      const lines = cells.map(([low, value, high], row) => `row ${row}${gap}${value} [${low} to ${high}]`);
      const { points } = parseReply(["kind: bar", `x${gap}A`, ...lines].join("\n")).table.series[0];
      expect(points.map(({ value, errorBar: [low, high] }) => [low, value, high])).toEqual(cells);
    }),
    { seed: 4 },
  );
});
