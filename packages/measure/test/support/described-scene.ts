// Scenes that are described by the test that draws them, so that a reader of marks is tested apart from compose.
import { type Box, ROLES, type Role } from "@unchart/table";
import { mapsOf } from "../../src/perceive/network.ts";
import type { Remark, Scene } from "../../src/scene.ts";

const TEXT_HEIGHT = 10;
/** Brings the text to the height that the network sees best. */
const ZOOM = 0.75;

export const YEARS = { unit: "year", hasEvenMonths: false, stated: "year" } as const;

export function remarkIn(box: Box, text: string, role: Role): Remark {
  const roles = Object.fromEntries(ROLES.map((each) => [each, Number(each === role)]));
  return { text, box, angle: 0, confidence: 1, role, roles, colour: [0, 0, 0], height: TEXT_HEIGHT };
}

export async function describedScene(parts: Partial<Scene>): Promise<Scene> {
  return {
    toFigure: [1, 0, 0, 1, 0, 0],
    textHeight: TEXT_HEIGHT,
    axes: {},
    legend: [],
    isLegendShared: false,
    words: [],
    covered: [],
    shapes: [],
    table: [],
    masks: (await mapsOf(parts.raster, ZOOM)).masks,
    ...parts,
  };
}
