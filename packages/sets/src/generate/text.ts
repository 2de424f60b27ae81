import { createCanvas, GlobalFonts } from "@napi-rs/canvas";
import { UnchartError } from "@unchart/pipeline";
import type { Style } from "./chart.ts";

type Face = Pick<Style, "font" | "fontSize">;

/** Families for running text that Linux, macOS or Windows commonly has. */
const FAMILIES = [
  "Arial",
  "Calibri",
  "Courier New",
  "DejaVu Sans",
  "DejaVu Sans Mono",
  "DejaVu Serif",
  "Georgia",
  "Helvetica",
  "Liberation Mono",
  "Liberation Sans",
  "Liberation Sans Narrow",
  "Liberation Serif",
  "Noto Sans",
  "Noto Serif",
  "Times New Roman",
  "Trebuchet MS",
  "Verdana",
];

const ruler = createCanvas(1, 1).getContext("2d");

/** The `named` families, or else the usual ones that this machine has. */
export function installedFonts(named?: readonly string[]): string[] {
  const installed = new Set(GlobalFonts.families.map(({ family }) => family));
  const absent = named?.find((family) => !installed.has(family));
  if (absent) throw new UnchartError("bad-usage", `no font of the family "${absent}" is installed`);
  if (named?.length) return [...named];
  const fonts = FAMILIES.filter((family) => installed.has(family));
  if (fonts.length === 0) throw new Error("no font to draw with; install DejaVu, Liberation or Noto");
  return fonts;
}

export function textWidth(text: string, { font, fontSize }: Face): number {
  ruler.font = `${fontSize}px "${font}"`;
  return ruler.measureText(text).width;
}

/** Breaks text between words into lines that fit the room. */
function wrap(text: string, room: number, face: Face): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer, face) <= room) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** The y axis's name, in lines that fit beside any library's plot. */
export function yNameLines(name: string, style: Style): string[] {
  return wrap(name, style.height - 11 * style.fontSize, style);
}

/** Writes a tick's value in full, since a rounded label would make the truth differ from the picture. */
export function tickWriter({ numbers }: Pick<Style, "numbers">): (value: number) => string {
  const { format } = new Intl.NumberFormat("en", {
    notation: numbers === "short" ? "compact" : "standard",
    useGrouping: numbers === "grouped",
    maximumSignificantDigits: 10,
  });
  return (value) => format(value + 0);
}
