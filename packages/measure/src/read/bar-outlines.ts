// A grey line over bars is of one ink with their outlines, which would lead its reader astray.
import { type Box, grow, holds, widthOf } from "@unchart/table";
import { chroma } from "../pixels/colour.ts";
import type { Scene } from "../scene.ts";
import type { Mark, Reading, Track } from "./reading.ts";

const GREY = 40;
/** In pixels. Narrower bars would be all outline. */
const NARROWEST = 12;

function bodiesOf({ kind, marks }: Track): Box[] {
  return kind === "bar" ? marks.flatMap(({ body }) => (body && widthOf(body) > NARROWEST ? body : [])) : [];
}

function endOf(body: Box): Box {
  return { ...body, bottom: body.top };
}

/** The scene with these bars' outlines covered, if its legend has a grey line. */
export function withoutOutlines(scene: Scene, { tracks }: Reading): Scene {
  const bodies = tracks.flatMap(bodiesOf);
  if (bodies.length === 0 || !scene.legend.some(({ colour }) => chroma(colour) < GREY)) return scene;
  const outlines = bodies.flatMap((body) => [
    { ...body, right: body.left },
    { ...body, left: body.right },
    endOf(body),
  ]);
  return { ...scene, covered: [...scene.covered, ...outlines.map((side) => grow(side, 1))] };
}

/** Doubts the points of a grey line that lie on the end of a bar. */
export function withEndsDoubted(stroked: Reading, filled: Reading): Reading {
  const ends = filled.tracks.flatMap(bodiesOf).map((body) => grow(endOf(body), 3));
  const doubted = (mark: Mark): Mark =>
    ends.some((end) => holds(end, mark.at)) ? { ...mark, doubt: mark.doubt ?? "mark-unclear" } : mark;
  const tracks = stroked.tracks.map((track) =>
    chroma(track.colour) < GREY ? { ...track, marks: track.marks.map(doubted) } : track,
  );
  return { ...stroked, tracks };
}
