import sharp from "sharp";
import { expect, test } from "vitest";
import { decode } from "../src/decode.ts";
import { findGlyphs, findInk, findLines, loadOcr, sightLegend } from "../src/index.ts";
import { lacksSign } from "../src/signs.ts";

const ocr = loadOcr();

async function draw(body) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="480" height="320" font-family="sans-serif" font-size="16"><rect width="480" height="320" fill="#fff"/>${body}</svg>`;
  return { width: 480, height: 320, rgb: await sharp(Buffer.from(svg)).removeAlpha().raw().toBuffer() };
}

async function read(body, options = {}) {
  const ink = findInk(await draw(body));
  const found = [];
  for (const line of findLines(ink, findGlyphs(ink)))
    found.push([(await ocr.readLine(ink, line, options)).text, line.angle]);
  return found.sort();
}

test.each([
  ["7", "7"],
  ["−0.25", "-0.25"],
  ["Trinidad and Tobago", "Trinidad and Tobago"],
  ["12 500", "12 500"],
  ["Malmö", "Malmö"],
  ["Bogotá", "Bogotá"],
  ["TGF-β (µg)", "TGF-β (µg)"],
  ["Население", "Население"],
  ["≥ €40", "≥ €40"],
  ['10<tspan dy="-7" font-size="12">−3</tspan>', "10^-3"],
])("reads %s", async (written, expected) => {
  expect(await read(`<text x="40" y="100">${written}</text>`)).toEqual([[expected, 0]]);
});

test("finds level, upright and light-on-dark text in one picture", async () => {
  const body = `<text x="200" y="40">Harvest</text><text transform="translate(30 220) rotate(-90)">Tonnes per year</text>
    <rect x="200" y="100" width="90" height="180" fill="#123"/><text x="225" y="190" fill="#fff">48.2</text>`;
  expect(await read(body)).toEqual([
    ["48.2", 0],
    ["Harvest", 0],
    ["Tonnes per year", 90],
  ]);
});

test.each([
  ["−5", "5", "-5"],
  ['10<tspan dy="-7" font-size="12">4</tspan>', "104", "10^4"],
  ['10<tspan dy="-7" font-size="12">−3</tspan>', "10^3", "10^-3"],
])("the shape of %s shows what %s lacks", async (written, wrong, right) => {
  const ink = findInk(await draw(`<text x="40" y="100">${written}</text>`));
  const [line] = findLines(ink, findGlyphs(ink));
  expect([lacksSign(line, wrong), lacksSign(line, right)]).toEqual([true, false]);
});

test("a zigzag line is no text", async () => {
  const found = await read('<path d="M40 100l9 -12l7 9l12 -4l6 8l11 -13" fill="none" stroke="#000" stroke-width="2"/>');
  expect(found.map(([text]) => text)).toEqual([""]);
});

test("the legend finder tells swatches and names from other text", async () => {
  const entry = (y, name, fill) =>
    `<rect x="300" y="${y - 12}" width="24" height="13" fill="${fill}" stroke="#000"/><text x="332" y="${y}">${name}</text>`;
  const body = `${entry(140, "Wheat", "#c44")}${entry(164, "Barley", "#fff")}<text x="40" y="40">Harvest by year</text>`;
  const { swatches, texts } = await sightLegend(await draw(body), 12);
  const near = (value) => expect.closeTo(value / 10, 0);
  const placesOf = (bands) => bands.map(({ left, middle }) => [left / 10, middle / 10]);
  expect(placesOf(swatches)).toEqual([134, 158].map((y) => [near(300), near(y)]));
  expect(placesOf(texts.filter(({ score }) => score > 0.5))).toEqual([134, 158].map((y) => [near(333), near(y)]));
  expect(texts).toHaveLength(3);
});

test("a tick mark is no part of its label", async () => {
  expect(
    await read(`<path d="M100.5 20V300M100 150.5h-6" stroke="#000"/><text x="91" y="156" text-anchor="end">40</text>`),
  ).toEqual([["40", 0]]);
});

test("an alphabet turns lookalikes into its own characters", () => {
  const steps = [
    [["l", 0.9]],
    [["", 1]],
    [
      ["O", 0.6],
      ["0", 0.3],
    ],
  ];
  const spelt = (alphabet) =>
    decode(steps, alphabet)
      .map(({ text }) => text)
      .join("");
  expect([spelt(undefined), spelt("0123456789")]).toEqual(["lO", "10"]);
});

test("another script is kept where the recogniser is sure of it, and only there", () => {
  expect(
    decode([
      [["北", 0.99]],
      [
        ["京", 0.6],
        ["R", 0.3],
      ],
    ]).map(({ text }) => text),
  ).toEqual(["北", "京"]);
  expect(
    decode([
      [
        ["口", 0.6],
        ["D", 0.3],
      ],
    ])[0].text,
  ).toBe("D");
});

test("the detector reads a page in order", async () => {
  const words = await ocr.readPage(
    await draw(`<text x="330" y="120">18.40</text><text x="30" y="120">Total</text><text x="30" y="60">Receipt</text>`),
    480,
  );
  expect(words.map(({ text }) => text)).toEqual(["Receipt", "Total", "18.40"]);
  expect(Math.abs(words[2].box.left - 330)).toBeLessThan(6);
});
