import sharp from "sharp";

export const PLOT = { left: 110, top: 60, right: 560, bottom: 360 };
export const COLOURS = ["#1b6ca8", "#d1495b", "#2a9d4b"];

export function text(x, y, content, { anchor = "middle", angle = 0, size = 15, fill = "currentColor" } = {}) {
  return `<text transform="translate(${x} ${y}) rotate(${-angle})" y="${0.36 * size}" font-size="${size}" text-anchor="${anchor}" fill="${fill}">${content}</text>`;
}

/** The places of `count` ticks from the bottom of the plot to its top. */
export function rowPlaces(count) {
  return Array.from({ length: count }, (_, i) => PLOT.bottom - (i * (PLOT.bottom - PLOT.top)) / (count - 1));
}

export function columnPlaces(count) {
  return Array.from({ length: count }, (_, i) => PLOT.left + ((i + 0.5) * (PLOT.right - PLOT.left)) / count);
}

export function uprightAxis(labels, side = "left", angle = 0) {
  const [x, out] = side === "left" ? [PLOT.left, -1] : [PLOT.right, 1];
  const anchor = angle ? "middle" : side === "left" ? "end" : "start";
  const ticks = rowPlaces(labels.length).map(
    (y, i) =>
      `<path d="M${x} ${y}h${6 * out}" stroke="currentColor"/>${text(x + (angle ? 18 : 10) * out, y, labels[i], { anchor, angle })}`,
  );
  return `<path d="M${x} ${PLOT.top}V${PLOT.bottom}" stroke="currentColor"/>${ticks.join("")}`;
}

/** A label with "\n" in it wraps. */
export function levelAxis(labels, angle = 0) {
  const ticks = columnPlaces(labels.length).map((x, i) => {
    const rows = labels[i]
      .split("\n")
      .map((row, n) =>
        text(x, PLOT.bottom + (angle ? 12 : 18) + 17 * n, row, { angle, anchor: angle ? "end" : "middle" }),
      );
    return `<path d="M${x} ${PLOT.bottom}v6" stroke="currentColor"/>${rows.join("")}`;
  });
  return `<path d="M${PLOT.left} ${PLOT.bottom}H${PLOT.right}" stroke="currentColor"/>${ticks.join("")}`;
}

export function bars(heights) {
  return columnPlaces(heights.length)
    .map(
      (x, i) =>
        `<rect x="${x - 26}" y="${PLOT.bottom - heights[i]}" width="52" height="${heights[i]}" fill="${COLOURS[0]}"/>`,
    )
    .join("");
}

export async function draw(parts, { page = "#fff", ink = "#111", turn = 0, zoom = 1 } = {}) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${740 * zoom}" height="${480 * zoom}" viewBox="0 0 740 480" font-family="sans-serif" color="${ink}"><rect width="740" height="480" fill="${page}"/>${parts.join("")}</svg>`;
  const upright = await sharp(Buffer.from(svg)).png().toBuffer();
  const { data, info } = await sharp(upright)
    .rotate(turn, { background: page })
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, rgb: data };
}
