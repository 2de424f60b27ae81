// A correction belongs to a document's content, so every batch that holds the document must count it.
import { randomUUID } from "node:crypto";
import { figuresBeyond, stemOf } from "@unchart/pipeline";
import { sharesPlace } from "@unchart/review";
import type { Origin } from "@unchart/table";
import pMap from "p-map";
import { type Outcome, readOutcome } from "../batches/records.ts";
import { boxedKey, isBoxed, markChanged } from "../batches/results.ts";
import { BATCHES, type Item, memberOf } from "../batches/store.ts";
import type { Services } from "../services.ts";

/** Sorted by name: "STEM/BATCH/INPUT" for every input that is a document. */
const DOCUMENTS = `${BATCHES}:documents`;
/** The places that are to be counted again, by when. */
const CORRECTED = `${BATCHES}:corrected`;
const LONGEST_WRITE_MS = 120_000;
const AT_ONCE = 16;

type Place = Pick<Origin, "hash" | "page" | "box">;

/** All that lies below a name. In sorted order, 0 comes right after the slash. */
function rangeOf(name: string): [from: string, to: string] {
  return [`[${name}/`, `(${name}0`];
}

/** The input's charts: those that intake found, and those that only people did. */
export async function chartsOf(
  { storage }: Services,
  inputKey: string,
  { input: { file }, hash, figures }: Outcome,
): Promise<{ key: string; origin: Origin }[]> {
  const found = figures.flatMap(({ place, replaced }, index) =>
    replaced ? [] : [{ key: `${inputKey}-${index}`, origin: { file, ...place } }],
  );
  const places = found.map(({ origin }) => origin);
  const beyond = hash ? await figuresBeyond(storage, { file, hash }, places) : [];
  return [...found, ...beyond.map((origin) => ({ key: boxedKey(inputKey, origin), origin }))];
}

/** Enters an input under its content, and counts the figures that people have boxed in it before. */
export async function noteDocument(services: Services, item: Item, outcome: Outcome): Promise<void> {
  if (!outcome.hash) return;
  await services.redis.zadd(DOCUMENTS, 0, `${stemOf(outcome.hash)}/${memberOf(item)}`);
  const boxed = (await chartsOf(services, item.key, outcome)).filter(({ key }) => isBoxed(key));
  for (const { key } of boxed) await markChanged(services, { id: item.id, key });
}

export async function forgetDocuments({ redis }: Services, batch: string): Promise<void> {
  for await (const flat of redis.zscanStream(DOCUMENTS, { match: `*/${batch}/*`, count: 1000 }) as AsyncIterable<
    string[]
  >) {
    const members = flat.filter((_, index) => index % 2 === 0);
    if (members.length > 0) await redis.zrem(DOCUMENTS, ...members);
  }
}

/** Counts the chart at this place in one input afresh. */
export async function recount(services: Services, input: Item, { page, box }: Place): Promise<void> {
  const outcome = await readOutcome(services.storage, input);
  const charts = outcome ? await chartsOf(services, input.key, outcome) : [];
  // A batch that another version read may have cut the page otherwise.
  for (const { key, origin } of charts)
    if (origin.page === page && sharesPlace(origin.box, box)) await markChanged(services, { id: input.id, key });
}

/** Runs a write to the corrections. The recount is booked first, so that it happens even if this process dies. */
export async function correcting({ redis }: Services, place: Place, write: () => Promise<void>): Promise<void> {
  const booking = JSON.stringify({ hash: place.hash, page: place.page, box: place.box, id: randomUUID() });
  await redis.zadd(CORRECTED, Date.now() + LONGEST_WRITE_MS, booking);
  await write();
  await redis.zadd(CORRECTED, 0, booking);
}

export async function recountCorrected(services: Services, signal: AbortSignal): Promise<void> {
  const { redis } = services;
  for (const booking of await redis.zrangebyscore(CORRECTED, "-inf", Date.now(), "LIMIT", 0, 1000)) {
    const place = JSON.parse(booking) as Place;
    const members = await redis.zrangebylex(DOCUMENTS, ...rangeOf(stemOf(place.hash)));
    const inputs = members.map((member) => member.split("/")).map(([, id = "", key = ""]) => ({ id, key }));
    await pMap(inputs, (input) => recount(services, input, place), { concurrency: AT_ONCE, signal });
    await redis.zrem(CORRECTED, booking);
  }
}
