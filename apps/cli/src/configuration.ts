import { type Configuration, configure, type Options } from "@unchart/pipeline";

/** Checks the reading options, naming any fault as the flag that caused it. */
export function configurationOf(flags: Options): Configuration {
  const asFlag = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  return configure({ ...flags, escalateApiKey: process.env.UNCHART_ESCALATE_API_KEY }, asFlag);
}
