import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** The part of onnxruntime-node that is used here. This version ships no types. */
interface Runtime {
  InferenceSession: { create(model: Uint8Array, options: object): Promise<Session> };
  Tensor: new (type: "float32", data: Float32Array, shape: number[]) => object;
}

interface Session {
  inputNames: string[];
  outputNames: string[];
  run(inputs: Record<string, object>): Promise<Record<string, { data: Float32Array }>>;
}

/** Runs a network on a picture's planes, and gives its outputs in order. */
export type Network = (planes: Float32Array, width: number, height: number) => Promise<Float32Array[]>;

export function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

/** A network that runs on one thread and is loaded at its first use. */
export function networkFrom(load: () => Promise<Uint8Array>): Network {
  const runtime = (): Runtime => require("onnxruntime-node");
  const options = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 3 } as const;
  const open = once(async () => runtime().InferenceSession.create(await load(), options));
  return async (planes, width, height) => {
    const session = await open();
    const input = new (runtime().Tensor)("float32", planes, [1, planes.length / width / height, height, width]);
    const outputs = await session.run({ [session.inputNames[0]!]: input });
    return session.outputNames.map((name) => outputs[name]!.data);
  };
}
