import { text } from "node:stream/consumers";
import sharp from "sharp";
import { type Answer, sendReply } from "./stand-in.ts";

// A token is a blank picture that stands in for a chart. Its size spells its number, and the number gives its table.
const [LEAST_SIDE, SIZES] = [32, 200];
const SEASONS = ["Winter", "Spring", "Summer", "Autumn"];

export function tokenPicture(number: number): Promise<Buffer<ArrayBuffer>> {
  const [width, height] = [LEAST_SIDE + (number % SIZES), LEAST_SIDE + Math.floor(number / SIZES)];
  return sharp({ create: { width, height, channels: 3, background: "white" } })
    .png()
    .toBuffer();
}

export async function tokenUpload(number: number): Promise<{ name: string; content: Blob }> {
  return { name: `${number}.png`, content: new Blob([await tokenPicture(number)]) };
}

/** The number of the token in a request to a model. */
export function tokenIn(requestBody: string): number {
  const header = Buffer.from(/;base64,(.{32})/.exec(requestBody)![1]!, "base64");
  return header.readUInt32BE(16) - LEAST_SIDE + (header.readUInt32BE(20) - LEAST_SIDE) * SIZES;
}

export function tokenValues(number: number): number[] {
  return SEASONS.map((_, row) => 100 + number * SEASONS.length + row);
}

export function tokenReply(number: number): string {
  return ["Season\tRainfall", ...tokenValues(number).map((value, row) => `${SEASONS[row]}\t${value}`)].join("\n");
}

/** A model that reads every token rightly, at once. */
export const answerTokens: Answer = async (request, response) =>
  sendReply(response, tokenReply(tokenIn(await text(request))));
