// The network goes by a line's place and look. Its wording, or the paragraph that it is part of, can say more.
import type { Text } from "../perceive/elements.ts";
import { asProse, NOTE_START } from "../perceive/texts.ts";
import { areStacked } from "./labels.ts";

/** A role that is believed less than this gives way to the line's paragraph. */
const SURE_ROLE = 0.8;
const SUBCAPTION = /^\(?[a-z]\) \p{L}/u;

function isInParagraph(text: Text, prose: readonly Text[]): boolean {
  return prose.some(
    (other) =>
      areStacked(text, other, 2.4) &&
      Math.abs(other.height / text.height - 1) < 0.08 &&
      Math.abs(other.box.left - text.box.left) < 0.5 * text.height,
  );
}

/** Captions and the lines of paragraphs are prose, and "(a) Pressure" under a plot is its title. */
export function withProseSetAside(texts: readonly Text[]): Text[] {
  const prose = texts.filter(({ role, roles }) => role === "prose" && roles.prose > SURE_ROLE);
  return texts.map((text) => {
    const { role, roles, angle } = text;
    if (angle !== 0 || !["axis-title", "title", "legend-label"].includes(role)) return text;
    if (role !== "title" && NOTE_START.test(text.text) && /\d/.test(text.text)) return asProse(text);
    return roles[role] < SURE_ROLE && isInParagraph(text, prose) ? asProse(text) : text;
  });
}

export function withSubcaptionAsTitle(text: Text): Text {
  return text.role === "axis-title" && text.angle === 0 && SUBCAPTION.test(text.text)
    ? { ...text, role: "title" }
    : text;
}
