const COUNTRIES = ["Kenya", "Uruguay", "Viet Nam", "Portugal"];

/** A model's table of four series. With `wobble` giving numbers from -1 to 1, each value is off by up to 3%. */
export function replyOf(rows: number, wobble = (): number => 0): string {
  const lines = Array.from({ length: rows }, (_, row) => [
    1000 + row,
    ...COUNTRIES.map((_, column) => ((50 + 40 * Math.sin(row / 3 + column)) * (1 + 0.03 * wobble())).toFixed(1)),
  ]);
  return [["Year", ...COUNTRIES], ...lines].map((cells) => cells.join("\t")).join("\n");
}
