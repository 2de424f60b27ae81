import { type Document, openDocument } from "@unchart/documents";
import { type Figure, findFigures } from "@unchart/measure";

/** The figures on a page, found as the pipeline finds them. */
export function figuresOn(document: Document, page: number): Promise<Figure[]> {
  return document.withPage(page, async (open) =>
    open.mayHoldChart() ? findFigures(open.page(), open.encode !== undefined) : [],
  );
}

export async function figuresOnFirstPage(path: string): Promise<Figure[]> {
  const document = await openDocument(path);
  return figuresOn(document, 1).finally(() => document.close());
}
