import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Collection, DocumentsQuery, ReviewDocument } from "@unchart/client";
import { type ReactNode, useState } from "react";
import { linkTo } from "../address.ts";
import { Awaited, PAGE_SIZE, Pager, Tabs } from "../controls.tsx";
import { counted, fileName, sentence } from "../format.ts";
import { reviewerOf } from "../server.ts";

type Status = DocumentsQuery["status"];

const MOST_ERRORS = 5;
const ABOUT: Record<Status, string> = {
  charts: "Open a document to see what was found on each page, and to box a figure that was missed.",
  "no-charts": "No chart was found in these. If one was missed, open the document and draw a box round it.",
  failed: "All or part of these could not be read.",
};

function Row({ id, document: { key, file, charts, errors } }: { id: string; document: ReviewDocument }): ReactNode {
  const opens = errors.every(({ page }) => page !== undefined);
  return (
    <tr>
      <th scope="row">
        {opens ? <a href={linkTo(id, "documents", key, 1)}>{fileName(file)}</a> : fileName(file)}
        {fileName(file) !== file && <small>{file}</small>}
      </th>
      <td>
        {errors.slice(0, MOST_ERRORS).map(({ code, message, page }) => (
          <p key={`${page} ${message}`}>
            <span className="badge failed">{code}</span> {sentence(page ? `page ${page}: ${message}` : message)}
          </p>
        ))}
        {errors.length > MOST_ERRORS && <p className="faint">And {errors.length - MOST_ERRORS} more.</p>}
      </td>
      <td className="number">{counted(charts, "chart")}</td>
    </tr>
  );
}

export function Documents({ collection, showsFailed }: { collection: Collection; showsFailed: boolean }): ReactNode {
  const { id, documents } = collection;
  const tabs: [Status, string, number][] = [
    ["charts", "with charts", documents.charts],
    ["no-charts", "with none", documents["no-charts"]],
    ["failed", "failed", documents.failed],
  ];
  const first = showsFailed ? "failed" : (tabs.find(([, , amount]) => amount > 0)?.[0] ?? "charts");
  const [{ status, offset }, show] = useState({ status: first, offset: 0 });
  const query = useQuery({
    queryKey: ["lists", id, "documents", status, offset, documents],
    queryFn: () => reviewerOf(id).documents({ status, offset, limit: PAGE_SIZE }),
    placeholderData: keepPreviousData,
  });
  const { data } = query;
  return (
    <main className="sheet">
      <Tabs tabs={tabs} chosen={status} onChoose={(name) => show({ status: name, offset: 0 })} />
      <p className="faint">{data?.total === 0 ? "There are none." : ABOUT[status]}</p>
      {!data && <Awaited query={query} what="the documents" />}
      {data && data.total > 0 && (
        <table className="listing">
          <tbody>
            {data.items.map((document) => (
              <Row key={document.key} id={id} document={document} />
            ))}
          </tbody>
        </table>
      )}
      <Pager offset={offset} total={data?.total ?? 0} onMove={(to) => show({ status, offset: to })} />
    </main>
  );
}
