import { answerOf, DEPARTURE_MARK, type Form, rowsOfText, textOf, valuesIn } from "@unchart/guidance";
import { getJson, type Storage } from "@unchart/storage";
import { parseReply, type Sample, withoutReasoning } from "@unchart/table";
import {
  CHART_PROMPT,
  chartPromptWith,
  fieldsPrompt,
  isLocal,
  type Reply,
  TABLE_PROMPT,
  valuePrompt,
} from "@unchart/vlm";
import { notInStorage } from "../failure.ts";
import type { DocumentText } from "../fields/intake.ts";
import type { Settings } from "../settings.ts";
import type { FieldsTask, StoredImage, Task } from "../task.ts";
import { measurementFor } from "./aggregate.ts";

const LEADING_MARKS = new RegExp(`(?<=^|\t)${DEPARTURE_MARK}`, "gm");

type Guidance = NonNullable<Settings["guide"]>;

/** What a model is asked for a task, and how its reply is read. */
export interface Asking {
  prompt: string;
  /** A reply that was kept under this prompt serves as well, and spares a call. */
  formerPrompt?: string;
  images: StoredImage[];
  form?: Form | undefined;
  read(reply: Pick<Reply, "text" | "held">): Pick<Sample, "outcome" | "table" | "fields">;
}

async function aboutChart(task: Task, model: string, guidance: Guidance, storage: Storage): Promise<Asking> {
  const images = [task.figure.forModel ?? task.figure];
  const wording = guidance === "decode" ? (await measurementFor(task, storage))?.wording : undefined;
  const prompts = isLocal(model) ? { prompt: TABLE_PROMPT } : { prompt: CHART_PROMPT, formerPrompt: TABLE_PROMPT };
  if (!wording?.length) return { ...prompts, images, read: ({ text }) => parseReply(text) };
  return {
    prompt: isLocal(model) ? TABLE_PROMPT : chartPromptWith(wording),
    images,
    form: { kind: "table", lines: wording.map((text) => ({ text, page: 1 })) },
    read: ({ text }) => parseReply(text.replace(LEADING_MARKS, "")),
  };
}

async function aboutFields(fields: FieldsTask, guidance: Guidance, storage: Storage): Promise<Asking> {
  const document = await getJson<DocumentText>(storage, fields.text);
  if (!document) throw notInStorage("the document's text");
  const { lines } = document;
  const keys = fields.asked.map(({ key }) => key);
  const rows = guidance === "off" ? [] : rowsOfText(lines);
  // Where OCR found nothing, there is nothing to hold the model to. A lone field that is held needs no JSON.
  const isHeld = guidance === "decode" && lines.length > 0;
  const isBare = isHeld && keys.length === 1;
  return {
    prompt: isBare ? valuePrompt(keys[0]!, rows) : fieldsPrompt(keys, rows),
    images: fields.pictures,
    form: isBare ? { kind: "value", lines } : isHeld ? { kind: "json", keys, lines } : undefined,
    read(reply) {
      const said = withoutReasoning(reply.text);
      const values = isBare ? [said] : valuesIn(said, keys);
      if (!values) return { outcome: "no-fields" };
      // A held reply has paid for its departures already.
      const [text, snaps] = [textOf(lines), guidance !== "off" && !reply.held];
      return { outcome: "fields", fields: values.map((value, index) => answerOf(text, keys[index]!, value, snaps)) };
    },
  };
}

export function askingFor(task: Task, model: string, storage: Storage): Promise<Asking> {
  const guidance = task.settings.guide ?? (isLocal(model) ? "decode" : "snap");
  return task.fields ? aboutFields(task.fields, guidance, storage) : aboutChart(task, model, guidance, storage);
}
