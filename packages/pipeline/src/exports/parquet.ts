import { ByteWriter, type ColumnSource, ParquetWriter, schemaFromColumnData } from "hyparquet-writer";
import type { Column, Value } from "./rows.ts";

// A group is held in memory and encoded in one go, during which the process answers nothing.
const GROUP_ROWS = 10_000;

function schemaOf(columns: readonly Column[]): ReturnType<typeof schemaFromColumnData> {
  const dates = columns.filter(({ type }) => type === "DATE").map(({ name }) => name);
  const date = {
    type: "INT32",
    converted_type: "DATE",
    logical_type: { type: "DATE" },
    repetition_type: "OPTIONAL",
  } as const;
  return schemaFromColumnData({
    columnData: columns.map(({ name, type }) => ({ name, data: [], ...(type !== "DATE" && { type }) })),
    schemaOverrides: Object.fromEntries(dates.map((name) => [name, { name, ...date }])),
  });
}

type Filling = ColumnSource & { data: (Value | Date)[] };

/** Older Spark and StarRocks reject booleans in runs, which the writer would choose. */
function emptyColumn({ name, type }: Column): Filling {
  return { name, data: [], ...(type === "BOOLEAN" && { encoding: "PLAIN" }) };
}

export async function* parquetOf(columns: readonly Column[], groups: AsyncIterable<Value[][]>): AsyncGenerator<Buffer> {
  const bytes = new ByteWriter();
  const parquet = new ParquetWriter({ writer: bytes, schema: schemaOf(columns) });
  const drain = (): Buffer => {
    const written = Buffer.from(bytes.getBuffer());
    bytes.index = 0;
    return written;
  };
  let columnData = columns.map(emptyColumn);
  for await (const rows of groups) {
    for (const row of rows)
      for (const [index, value] of row.entries())
        columnData[index]!.data.push(
          columns[index]!.type === "DATE" && value !== null ? new Date(value as string) : value,
        );
    if (columnData[0]!.data.length < GROUP_ROWS) continue;
    await parquet.write({ columnData, rowGroupSize: columnData[0]!.data.length });
    columnData = columns.map(emptyColumn);
    yield drain();
  }
  await parquet.write({ columnData, rowGroupSize: GROUP_ROWS });
  await parquet.finish();
  yield drain();
}
