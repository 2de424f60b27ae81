import { isDoubtful } from "@unchart/review";
import { centreOf, type Field, grow, heightOf, holds, type Position, widthOf } from "@unchart/table";
import { type ReactNode, useState } from "react";
import { Outline, usePage } from "../collection/page-view.tsx";
import { Awaited, Editor } from "../controls.tsx";
import { counted } from "../format.ts";
import { useKeys } from "../keys.ts";
import { Viewport } from "../picture/viewport.tsx";
import { urlOf } from "../server.ts";
import type { Work } from "./chart.tsx";
import { History } from "./history.tsx";

const SOURCES: Record<Field["source"], string> = {
  layout: "From the layout",
  model: "From the model",
  both: "The layout and the model agree",
  corrected: "Corrected by a person",
};

function about(field: Field): string {
  const { source, support, others, boxes } = field;
  return [
    field.value === null && source === "layout" ? "Not found" : SOURCES[source],
    support > 0 && counted(support, "sample"),
    boxes[0] && boxes[0].page > 1 && `page ${boxes[0].page}`,
    isDoubtful(field) && "not in the document's text",
    others.length > 0 &&
      `also read as ${others.map(({ value }) => (value === null ? "none" : `“${value}”`)).join(", ")}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** A document's fields beside its page, each with its boxes. */
export function FieldsDesk({ work }: { work: Work }): ReactNode {
  const { id, chart, result, isLocked, edit } = work;
  const fields = Object.entries(result.fields!);
  const [chosen, choose] = useState(0);
  const [pointed, point] = useState<number>();
  const [editing, setEditing] = useState<{ firstKey?: string }>();
  const [key, field] = fields[chosen]!;
  const page = field.boxes[0]?.page ?? 1;
  const query = usePage(id, chart.document, page);
  const move = (by: number) => (): void => choose(Math.max(0, Math.min(fields.length - 1, chosen + by)));
  const start = (firstKey?: string): unknown => isLocked || setEditing({ firstKey });
  const set = (value: string | null): unknown => value !== field.value && edit({ type: "field", key, value });
  const clear = (): unknown => set(null);
  useKeys({
    ArrowUp: move(-1),
    ArrowDown: move(1),
    Enter: () => start(),
    Number: start,
    Delete: clear,
    Backspace: clear,
  });

  const boxes = fields.flatMap(([name, { boxes }], index) =>
    boxes.filter((box) => box.page === page).map((box, line) => ({ name, index, line, box })),
  );
  const fieldAt = (at: Position | undefined): number | undefined =>
    at && boxes.find(({ box }) => holds(box, at))?.index;
  return (
    <div className="desk">
      <div className="side">
        {query.data ? (
          <Viewport
            label={`Page ${page}`}
            picture={urlOf(id, "documents", chart.document, "pages", page, "picture")}
            width={widthOf(query.data.box)}
            height={heightOf(query.data.box)}
            focus={field.boxes[0] && centreOf(field.boxes[0])}
            onHover={(at) => point(fieldAt(at))}
            onClick={(at) => choose(fieldAt(at) ?? chosen)}
          >
            {(zoom) =>
              boxes.map(({ name, index, line, box }) => {
                const isLit = index === chosen || index === pointed;
                const label = isLit && line === 0 ? name : undefined;
                return (
                  <Outline
                    key={`${index} ${line}`}
                    box={grow(box, 2 / zoom)}
                    zoom={zoom}
                    kind={isLit ? "chosen" : ""}
                    label={label}
                  />
                );
              })
            }
          </Viewport>
        ) : (
          <Awaited query={query} what="the page" />
        )}
      </div>
      <div className="side">
        <div className="grid fields" onPointerLeave={() => point(undefined)}>
          <table aria-label="Fields">
            <tbody>
              {fields.map(([name, each], index) => (
                <tr
                  key={name}
                  onClick={() => choose(index)}
                  onDoubleClick={() => start()}
                  onPointerEnter={() => point(index)}
                >
                  <th scope="row">{name}</th>
                  <td
                    id={index === chosen ? "chosen-cell" : undefined}
                    className={[isDoubtful(each) ? "doubtful" : each.source, index === pointed && "pointed"]
                      .filter(Boolean)
                      .join(" ")}
                  >
                    <span>{each.value ?? <i className="faint">none</i>}</span>
                    <small>{about(each)}</small>
                    {index === chosen && editing && (
                      <Editor
                        label={name}
                        start={editing.firstKey ?? each.value ?? ""}
                        isBegun={editing.firstKey !== undefined}
                        onEnd={(text) => {
                          setEditing(undefined);
                          if (text !== undefined) set(text || null);
                        }}
                      />
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
        <div className="panels">
          <History work={work} />
        </div>
      </div>
    </div>
  );
}
