import type { Measurement } from "@unchart/table";
import { valueAxesOf } from "./axes.ts";
import { rankReadings } from "./choose.ts";
import type { Scene } from "./scene.ts";
import { tabulate } from "./tabulate.ts";

export function measureScene(scene: Scene): Measurement {
  const reading = rankReadings(scene).find(
    (choice) => valueAxesOf(scene, choice.reading.horizontal).length > 0,
  )?.reading;
  if (!reading) return { table: { xName: "", series: [] }, unread: "no marks found", rows: "marks", stacked: false };
  return { table: tabulate(scene, reading), rows: reading.rows, stacked: reading.stacked, title: scene.title };
}
