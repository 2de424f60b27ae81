import { ByteWriter, ParquetWriter, schemaFromColumnData } from "hyparquet-writer";
import type { Column, Value } from "./rows.ts";

// A group is held in memory and encoded in one go, during which the process answers nothing.
const GROUP_ROWS = 10_000;

export async function* parquetOf(columns: readonly Column[], groups: AsyncIterable<Value[][]>): AsyncGenerator<Buffer> {
  const emptyColumns = (): (Column & { data: Value[] })[] => columns.map((column) => ({ ...column, data: [] }));
  const bytes = new ByteWriter();
  const parquet = new ParquetWriter({ writer: bytes, schema: schemaFromColumnData({ columnData: emptyColumns() }) });
  const drain = (): Buffer => {
    const written = Buffer.from(bytes.getBuffer());
    bytes.index = 0;
    return written;
  };
  let columnData = emptyColumns();
  for await (const rows of groups) {
    for (const row of rows) for (const [index, value] of row.entries()) columnData[index]!.data.push(value);
    if (columnData[0]!.data.length < GROUP_ROWS) continue;
    await parquet.write({ columnData, rowGroupSize: columnData[0]!.data.length });
    columnData = emptyColumns();
    yield drain();
  }
  await parquet.write({ columnData, rowGroupSize: GROUP_ROWS });
  await parquet.finish();
  yield drain();
}
