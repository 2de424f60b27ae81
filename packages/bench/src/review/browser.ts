import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The system's own, so that nothing is downloaded. */
export function launchChromium(): Promise<Browser> {
  const paths = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = [...paths, "/Applications/Chromium.app/Contents/MacOS/Chromium"].find(existsSync);
  if (!executablePath) throw new Error(`none of ${NAMES.join(", ")} is on PATH`);
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}
