import { constantNode, type Node, numberAttribute, type Tensor, tensorOf } from "./onnx.ts";

/** Multiplies by `gain`, then adds `shift`. */
type Affine = [gain: number, shift: number];

const UNCHANGED: Affine = [1, 0];
// A convolution, an affine step, a hard swish spelt out in four operations, and another affine step.
const BLOCK = ["Conv", "Mul", "Add", "Add", "Clip", "Mul", "Div", "Mul", "Add"];

function convolution(from: string, to: string, weights: Tensor, bias: Float32Array, attributes: Uint8Array[]): Node[] {
  return [
    constantNode(`${to}.weights`, weights),
    constantNode(`${to}.bias`, { shape: [bias.length], values: bias }),
    { op: "Conv", inputs: [from, `${to}.weights`, `${to}.bias`], outputs: [to], attributes },
  ];
}

/** An affine step as a convolution, which lets the runtime keep the channels in its own fast order. */
function affineStep(from: string, to: string, channels: number, [gain, shift]: Affine): Node[] {
  const weights = { shape: [channels, 1, 1, 1], values: new Float32Array(channels).fill(gain) };
  return convolution(from, to, weights, new Float32Array(channels).fill(shift), [
    numberAttribute("group", "int", channels),
  ]);
}

function hardSwish(from: string, to: string, channels: number): Node[] {
  const attributes = [numberAttribute("alpha", "float", 1 / 6), numberAttribute("beta", "float", 0.5)];
  return [
    ...affineStep(from, `${to}.copy`, channels, UNCHANGED),
    { op: "HardSigmoid", inputs: [`${to}.copy`], outputs: [`${to}.gate`], attributes },
    { op: "Mul", inputs: [from, `${to}.gate`], outputs: [to], attributes: [] },
  ];
}

/** One convolution that does `before`, the given convolution and `after`. With padding, `before` must change nothing. */
function absorbing(
  { inputs, outputs, attributes }: Node,
  weights: Tensor,
  bias: Tensor,
  before: Affine,
  after: Affine,
): Node[] {
  const { shape, values } = weights;
  const size = values.length / bias.values.length;
  const totals = new Float32Array(bias.values.length);
  for (let i = 0; i < values.length; i++) {
    totals[Math.floor(i / size)]! += values[i]!;
    values[i]! *= before[0] * after[0];
  }
  const shifted = bias.values.map((value, channel) => (value + before[1] * totals[channel]!) * after[0] + after[1]);
  return convolution(inputs[0]!, outputs[0]!, { shape, values }, shifted, attributes);
}

/**
 * The recogniser as exported does eight passes over the data after each convolution.
 * Folding them into the convolutions gives the same results in about four fifths of the time.
 */
export function foldBlocks(nodes: Node[]): Node[] {
  const constants = new Map(nodes.filter(({ op }) => op === "Constant").map((node) => [node.outputs[0]!, node]));
  const steps = nodes.filter(({ op }) => op !== "Constant");
  const tensorsOf = ({ inputs }: Node): Tensor[] =>
    inputs.filter((name) => constants.has(name)).map((name) => tensorOf(constants.get(name)!));
  const affineAt = (index: number): Affine =>
    [index, index + 1].map((i) => tensorsOf(steps[i]!)[0]!.values[0]!) as Affine;
  const isBlockAt = (index: number): boolean => BLOCK.every((op, i) => steps[index + i]?.op === op);
  const folded: Node[] = [];
  let owed = UNCHANGED;
  for (let at = 0; at < steps.length; ) {
    if (!isBlockAt(at)) {
      folded.push(steps[at++]!);
      continue;
    }
    const [conv, next] = [steps[at]!, at + BLOCK.length];
    const [weights, bias] = tensorsOf(conv) as [Tensor, Tensor];
    const [result, channels, last] = [steps[next - 1]!.outputs[0]!, bias.values.length, affineAt(next - 2)];
    const isNextPointwise = isBlockAt(next) && tensorsOf(steps[next]!)[0]!.shape[2] === 1;
    const swished = isNextPointwise ? result : `${result}.swished`;
    folded.push(
      ...absorbing(conv, weights, bias, owed, affineAt(at + 1)),
      ...hardSwish(conv.outputs[0]!, swished, channels),
    );
    if (!isNextPointwise) folded.push(...affineStep(swished, result, channels, last));
    [owed, at] = [isNextPointwise ? last : UNCHANGED, next];
  }
  const used = new Set(folded.flatMap(({ inputs }) => inputs));
  return [...[...constants.values()].filter(({ outputs }) => used.has(outputs[0]!)), ...folded];
}
