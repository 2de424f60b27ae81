import type { AskedField, Origin } from "@unchart/table";
import { idUnder, recipeOf } from "./identity.ts";
import type { Configuration, Settings } from "./settings.ts";

export interface StoredImage {
  hash: string;
  mediaType: string;
}

export interface StoredFigure extends StoredImage {
  width: number;
  height: number;
  /** A smaller copy, when the figure is more than providers accept. */
  forModel?: StoredImage;
}

/** How charts are to be read: the settings, and their `recipeOf`. */
export interface Plan {
  settings: Settings;
  recipe: string;
  /** Set to read these fields instead of charts, with the hash of any lines that the caller gave. */
  fields?: { keys: string[]; lines: string | undefined };
}

export interface FieldsTask {
  asked: AskedField[];
  /** Of the first pages. */
  pictures: StoredFigure[];
  /** The storage key of the document's text. */
  text: string;
  notes: string[];
}

/** One figure, or one document's fields, to read in one way. */
export interface Task {
  id: string;
  /** For fields, the first page. */
  figure: StoredFigure;
  fields?: FieldsTask;
  settings: Settings;
  /** Set when the task stands for one upload. A figure found in documents may have many origins. */
  origin?: Origin;
}

export function planOf(configuration: Configuration): Plan {
  return { settings: configuration.settings, recipe: recipeOf(configuration) };
}

export function chartIdOf(contentHash: string, { recipe }: Plan): string {
  return idUnder(contentHash, "chart", recipe);
}

export function taskOf(figure: StoredFigure, plan: Plan): Task {
  return { id: chartIdOf(figure.hash, plan), figure, settings: plan.settings };
}
