import { type Failure, unusableReplies } from "@unchart/pipeline";
import type { Result } from "@unchart/table";

function placeOf(file: string, { page, figure }: Pick<Failure, "page" | "figure"> = {}): string {
  return [file, page && `page ${page}`, figure && `figure ${figure}`].filter(Boolean).join(", ");
}

export function describeFailure(file: string, failure: Failure): string {
  return `${placeOf(file, failure)}: ${failure.message} (${failure.code})`;
}

function remedyFor(result: Result): string {
  if (!result.origin) return "If there is one, crop the page to it, or box it in unchart review";
  if (result.samples === 0) return "Give --model, or enter it in unchart review";
  if (unusableReplies(result)) return "Run again, or enter it in unchart review";
  return "If it is a chart, enter it in unchart review";
}

export function describeUnread(file: string, result: Result): string {
  const { origin, reason } = result;
  return `${placeOf(file, origin?.whole ? undefined : origin)}: unread: ${reason}. ${remedyFor(result)}`;
}
