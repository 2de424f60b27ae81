import { randomUUID } from "node:crypto";
import type { Action, correctionSchema } from "@unchart/client";
import {
  appendToLog,
  idOf,
  logOf,
  measureBox,
  measureInDocument,
  measurePicture,
  type Placed,
  readingOf,
  type Subject,
  standingIn,
  threadIn,
} from "@unchart/pipeline";
import {
  afterAxisReset,
  applyEdits,
  atBox,
  type Entry,
  FIRST_BOXED,
  faultOfEdit,
  footprintOf,
  homeOf,
  type Operation,
  type Rebase,
  type Standing,
  threadsOf,
} from "@unchart/review";
import { type Box, faultOfGivenAxes, type GivenAxes } from "@unchart/table";
import type { z } from "zod";
import { Problem } from "../problem.ts";
import type { Desk } from "./backend.ts";
import { type Opened, openChart } from "./charts.ts";
import { explained, openSource, pictureOfChart, withDocument } from "./pictures.ts";

function refuse(message: string): never {
  throw new Problem(422, "bad-correction", message);
}

function conflict({ steps }: Standing, revision: string): never {
  const last = steps.at(-1);
  const isByPerson = last && !revision.startsWith(`${last.id}.`);
  const message = isByPerson ? `${last.by} changed this chart first (${last.text})` : "the chart was read again";
  throw new Problem(409, "conflict", message);
}

function entryOf(log: readonly Entry[], subject: Subject, made: Pick<Entry, "id" | "by" | "operations">): Entry {
  // Two people who start on one figure at once must name the same thread.
  const thread = threadIn(log, subject)?.id ?? idOf((made.operations[0] as Rebase).reading.origin!.box);
  return { version: 1, at: new Date().toISOString(), thread, latest: subject.latest?.id, ...made };
}

async function measureAgain(desk: Desk, { held, standing }: Opened, given: GivenAxes): Promise<Rebase> {
  const { pool, configuration } = desk.backend;
  const before = standing.sheet.reading;
  const axes = { ...standing.sheet.axes, ...given };
  if (before.fields) refuse("fields have no axes");
  const fault = Object.keys(given).length > 0 ? faultOfGivenAxes(axes) : "give an axis";
  if (fault) refuse(fault);
  const source = await desk.shelf.document(held.document);
  const exact = source && withDocument(desk, source, (file) => measureInDocument(pool, file, before, axes));
  const measurement =
    (await exact?.catch(() => undefined)) ??
    (await measurePicture(pool, (await pictureOfChart(desk, held.key)).bytes, axes).catch(explained));
  const fresh = readingOf(
    measurement,
    { figure: before.figure!, origin: before.origin!, axes },
    configuration.settings,
  );
  return { type: "rebase", why: "axes", axes, reading: afterAxisReset(before, fresh, axes) };
}

async function operationsFor(desk: Desk, opened: Opened, action: Action): Promise<Operation[]> {
  const { preface, canUndo, canRedo, hasRerun } = opened.standing;
  switch (action.type) {
    case "undo":
      return canUndo ? [{ type: "undo" }] : refuse("there is nothing to undo");
    case "redo":
      return canRedo ? [{ type: "redo" }] : refuse("there is nothing to redo");
    case "rerun":
      return hasRerun ? [{ type: "rebase", why: "rerun", reading: opened.held.latest! }] : refuse("there is no rerun");
    case "measure":
      return [...preface, await measureAgain(desk, opened, action.axes)];
    case "edit":
      applyEdits(opened.standing.sheet, action.edits, (sheet, edit) => {
        const fault = faultOfEdit(sheet, edit);
        if (fault) refuse(fault);
      });
      return [...preface, ...action.edits];
  }
}

/** Appends to a chart's log, unless the chart has changed since the revision that the person saw. */
export async function correct(desk: Desk, key: string, correction: z.output<typeof correctionSchema>): Promise<void> {
  const { id = randomUUID(), by, revision, action } = correction;
  const opened = await openChart(desk, key);
  const { held, standing } = opened;
  const isNew = (now: Standing): boolean =>
    now.steps.every((step) => step.id !== id) && (now.revision === revision || conflict(now, revision));
  const operations = isNew(standing) ? await operationsFor(desk, opened, action) : undefined;
  await desk.shelf.correcting(held.document, standing.result.origin, () =>
    appendToLog<Entry>(desk.backend.logs, logOf(held), (log) =>
      operations && isNew(standingIn(log, held)!) ? entryOf(log, held, { id, by, operations }) : undefined,
    ),
  );
}

async function readBox(desk: Desk, document: string, page: number, box: Box): Promise<Placed> {
  const source = await openSource(desk, document);
  if (!source.canBox) refuse("figures can be added only to the documents of a batch or a folder");
  const { pool, configuration } = desk.backend;
  const { image, figure, measurement } = await withDocument(desk, source, (file) =>
    measureBox(pool, file, { page, box }),
  );
  await desk.shelf.keepPicture(image);
  const origin = { file: source.file, hash: source.hash, page, figure: FIRST_BOXED, box, whole: false };
  return readingOf(measurement, { figure, origin }, configuration.settings);
}

/** Reads the figure in a box, and gives its key. A box round a figure that is known cuts that one out anew. */
export async function boxFigure(desk: Desk, document: string, page: number, box: Box, by: string): Promise<string> {
  const reading = await readBox(desk, document, page, box);
  const chartAtBox = async (): Promise<string | undefined> => {
    const { charts } = await openSource(desk, document);
    const onPage = charts.filter(({ origin }) => origin.page === page);
    const found = onPage.filter(({ origin }) => origin.figure < FIRST_BOXED);
    const boxed = onPage.filter((chart) => !found.includes(chart));
    const home = homeOf(
      footprintOf(reading),
      found.map(({ origin }) => origin.box),
    );
    return (found.find(({ origin }) => origin.box === home) ?? atBox(boxed, box))?.key;
  };
  const key = await chartAtBox();
  const known = key === undefined ? undefined : await openChart(desk, key);
  const subject: Subject = known?.held ?? { origin: reading.origin };
  function next(log: Entry[]): Entry {
    const standing = known && standingIn(log, subject);
    if (standing?.sheet.reading.fields) refuse("fields have no figures");
    if (standing?.sheet.verdict === "accepted") refuse("the figure in this box is accepted; reopen it first");
    if (!known && atBox(threadsOf(log), box)) throw new Problem(409, "conflict", "someone has just boxed this figure");
    const operations: Operation[] = [...(standing?.preface ?? []), { type: "rebase", why: "boxed", reading }];
    return entryOf(known ? log : [], subject, { id: randomUUID(), by, operations });
  }
  await desk.shelf.correcting(document, known?.standing.result.origin ?? reading.origin, () =>
    appendToLog(desk.backend.logs, logOf(subject), next),
  );
  return key ?? (await chartAtBox())!;
}
