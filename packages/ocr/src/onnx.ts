import { sum } from "@unchart/table";
import { PbfReader, PbfWriter } from "pbf";

/** One operation of an ONNX graph. Only what rewriting needs is decoded. */
export interface Node {
  op: string;
  inputs: string[];
  outputs: string[];
  /** Each still encoded. */
  attributes: Uint8Array[];
}

export interface Tensor {
  shape: number[];
  values: Float32Array;
}

/** A protobuf field: a number, or the bytes of a string or a message. These are the only kinds on the way to a node. */
type Field = [tag: number, value: number | Uint8Array];

// Field numbers and codes from onnx.proto.
const MODEL = { graph: 7 };
const GRAPH = { node: 1 };
const NODE = { input: 1, output: 2, op: 4, attribute: 5 };
const ATTRIBUTE = { name: 1, float: 2, int: 3, tensor: 5, type: 20 };
const KIND = { float: 1, int: 2, tensor: 4 };
const TENSOR = { size: 1, type: 2, bytes: 9 };
const FLOAT_32 = 1;
const VARINT = 0;

function decodeFields(bytes: Uint8Array): Field[] {
  return new PbfReader(bytes).readFields<Field[]>((tag, fields, reader) => {
    fields.push([tag, reader.type === VARINT ? reader.readVarint() : reader.readBytes()]);
  }, []);
}

function encodeFields(fields: readonly Field[]): Uint8Array {
  const size = sum(fields.map(([, value]) => 24 + (typeof value === "number" ? 0 : value.length)));
  const writer = new PbfWriter(new Uint8Array(size));
  for (const [tag, value] of fields) {
    if (typeof value === "number") writer.writeVarintField(tag, value);
    else writer.writeBytesField(tag, value);
  }
  return writer.finish();
}

function valuesOf<T extends Field[1] = Uint8Array>(fields: readonly Field[], tag: number): T[] {
  return fields.filter(([own]) => own === tag).map(([, value]) => value as T);
}

function decodeNode(bytes: Uint8Array): Node {
  const fields = decodeFields(bytes);
  const texts = (tag: number): string[] => valuesOf(fields, tag).map((text) => Buffer.from(text).toString());
  return {
    op: texts(NODE.op)[0]!,
    inputs: texts(NODE.input),
    outputs: texts(NODE.output),
    attributes: valuesOf(fields, NODE.attribute),
  };
}

function encodeNode({ op, inputs, outputs, attributes }: Node): Uint8Array {
  const texts = (tag: number, names: string[]): Field[] => names.map((name) => [tag, Buffer.from(name)]);
  return encodeFields([
    ...texts(NODE.input, inputs),
    ...texts(NODE.output, outputs),
    ...texts(NODE.op, [op]),
    ...attributes.map((bytes): Field => [NODE.attribute, bytes]),
  ]);
}

/** The model with its graph's nodes replaced. */
export function rewriteNodes(model: Uint8Array, rewrite: (nodes: Node[]) => Node[]): Uint8Array {
  const fields = decodeFields(model);
  const graph = decodeFields(valuesOf(fields, MODEL.graph)[0]!);
  const nodes = rewrite(valuesOf(graph, GRAPH.node).map(decodeNode)).map(
    (node): Field => [GRAPH.node, encodeNode(node)],
  );
  const rewritten = encodeFields([...nodes, ...graph.filter(([tag]) => tag !== GRAPH.node)]);
  return encodeFields(fields.map(([tag, value]) => [tag, tag === MODEL.graph ? rewritten : value]));
}

export function numberAttribute(name: string, kind: "float" | "int", value: number): Uint8Array {
  const writer = new PbfWriter();
  writer.writeStringField(ATTRIBUTE.name, name);
  if (kind === "float") writer.writeFloatField(ATTRIBUTE.float, value);
  else writer.writeVarintField(ATTRIBUTE.int, value);
  writer.writeVarintField(ATTRIBUTE.type, KIND[kind]);
  return writer.finish();
}

/** What a "Constant" node of 32-bit floats holds. */
export function tensorOf({ attributes }: Node): Tensor {
  const fields = decodeFields(valuesOf(decodeFields(attributes[0]!), ATTRIBUTE.tensor)[0]!);
  return {
    shape: valuesOf<number>(fields, TENSOR.size),
    values: new Float32Array(new Uint8Array(valuesOf(fields, TENSOR.bytes)[0]!).buffer),
  };
}

export function constantNode(name: string, { shape, values }: Tensor): Node {
  const tensor = encodeFields([
    ...shape.map((size): Field => [TENSOR.size, size]),
    [TENSOR.type, FLOAT_32],
    [TENSOR.bytes, new Uint8Array(values.buffer)],
  ]);
  const attribute = encodeFields([
    [ATTRIBUTE.name, Buffer.from("value")],
    [ATTRIBUTE.tensor, tensor],
    [ATTRIBUTE.type, KIND.tensor],
  ]);
  return { op: "Constant", inputs: [], outputs: [name], attributes: [attribute] };
}
