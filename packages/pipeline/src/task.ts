import type { Origin } from "@unchart/table";
import { idOf } from "./identity.ts";
import type { Settings } from "./settings.ts";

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
}

/** One figure to read in one way. */
export interface Task {
  id: string;
  figure: StoredFigure;
  settings: Settings;
  /** Set when the task stands for one upload. A figure found in documents may have many origins. */
  origin?: Origin;
}

export function chartIdOf(contentHash: string, { recipe }: Plan): string {
  return idOf("chart", contentHash, recipe);
}

export function taskOf(figure: StoredFigure, plan: Plan): Task {
  return { id: chartIdOf(figure.hash, plan), figure, settings: plan.settings };
}
