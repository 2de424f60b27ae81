import { UnchartError } from "./failure.ts";

/** Tells whether a page, counted from 1, is to be read. */
export type PageFilter = (page: number) => boolean;

/** From a list of pages, or from text such as `3-7,12,40-`. */
export function pageFilterOf(pages: string | readonly number[]): PageFilter {
  const ranges = String(pages)
    .split(",")
    .map((part): [first: number, last: number] => {
      const [, from, dash, to] = /^\s*(\d+)\s*(?:([-–])\s*(\d*)\s*)?$/.exec(part) ?? [];
      const [first, last] = [Number(from), dash ? Number(to || Infinity) : Number(from)];
      if (first >= 1 && last >= first) return [first, last];
      throw new UnchartError("bad-usage", `pages are counted from 1 and given like 3-7,12, so "${part}" names none`);
    });
  return (page) => ranges.some(([first, last]) => page >= first && page <= last);
}

/** How many of a document's pages are to be read. */
export function countChosen(pages: number, isChosen: PageFilter | undefined): number {
  return isChosen ? Array.from({ length: pages }, (_, index) => index + 1).filter(isChosen).length : pages;
}
