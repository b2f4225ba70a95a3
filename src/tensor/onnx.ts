import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  type AttributeProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';
import { bytesOf } from './array.js';
import { dependentsOf, operandsOf, topologicalOrder } from './graph.js';
import { ONNX_TYPES } from './ops/arithmetic.js';
import type { Attribute, Operator, Tensor } from './tensor.js';

const IR_VERSION = 9n;
const STANDARD_OPSET = 20n;

export interface EncodeOptions {
  /** Stored tensors that each run reads anew, as training needs. The others become constants. */
  live?: readonly Tensor[];
  /** Another form of a tensor. Asked only for tensors that depend on no live one. */
  substitute?: (tensor: Tensor) => Tensor | undefined;
  metadata?: Readonly<Record<string, string>>;
}

export interface EncodedGraph {
  bytes: Uint8Array;
  /** What a run must supply beside the named inputs: live tensors and noise, by ONNX name. */
  supplied: Map<string, Tensor>;
}

function attributeOf(
  name: string,
  value: Attribute,
): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if (typeof value === 'string') return { name, type: AttributeType.STRING, s: Buffer.from(value) };
  if ('float' in value) return { name, type: AttributeType.FLOAT, f: value.float };
  return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
}

function declare(name: string, tensor: Tensor): MessageInitShape<typeof ValueInfoProtoSchema> {
  const dims = tensor.source.kind === 'input' ? tensor.source.dims : tensor.shape;
  const dim = dims.map((size) => {
    if (typeof size === 'string') return { value: { case: 'dimParam' as const, value: size } };
    if (typeof size !== 'number') return {};
    return { value: { case: 'dimValue' as const, value: BigInt(size) } };
  });
  const value = { elemType: ONNX_TYPES[tensor.dtype], shape: { dim } };
  return { name, type: { value: { case: 'tensorType', value } } };
}

/** Encodes the graph behind `outputs` as an ONNX model. */
export function encodeOnnx(
  outputs: Readonly<Record<string, Tensor>>,
  { live = [], substitute, metadata = {} }: EncodeOptions = {},
): EncodedGraph {
  const roots = Object.values(outputs);
  const changing = dependentsOf(live, topologicalOrder(roots));
  const substitutes = new Map<Tensor, Tensor>();
  const order = topologicalOrder(roots, (tensor) => {
    const other = changing.has(tensor) ? undefined : substitute?.(tensor);
    if (other) substitutes.set(tensor, other);
    return other ? [other] : operandsOf(tensor);
  });

  const written = new Set(order.filter((tensor) => !substitutes.has(tensor)));
  const names = new Map<Tensor, string>();
  const nameOf = (given: Tensor): string => {
    const other = substitutes.get(given);
    if (other) return nameOf(other);
    if (given.source.kind === 'input') return given.source.name;
    const name = names.get(given) ?? `t${names.size}`;
    names.set(given, name);
    return name;
  };

  const node: MessageInitShape<typeof NodeProtoSchema>[] = [];
  const initializer: MessageInitShape<typeof TensorProtoSchema>[] = [];
  const input: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  const supplied = new Map<string, Tensor>();
  const operators = new Set<Operator>();
  for (const tensor of written) {
    const { source } = tensor;
    const name = nameOf(tensor);
    if (source.kind === 'operator') {
      if (operators.has(source)) continue;
      operators.add(source);
      node.push({
        opType: source.type,
        domain: source.domain,
        input: source.inputs.map((operand) => (operand ? nameOf(operand) : '')),
        output: source.outputs.map(nameOf),
        attribute: Object.entries(source.attributes ?? {}).map((pair) => attributeOf(...pair)),
      });
    } else if (source.kind === 'stored' && !changing.has(tensor)) {
      const array = source.read();
      const dims = array.shape.map(BigInt);
      const rawData = bytesOf(array) as Uint8Array<ArrayBuffer>;
      initializer.push({ name, dataType: ONNX_TYPES[array.dtype], dims, rawData });
    } else {
      input.push(declare(name, tensor));
      if (source.kind !== 'input') supplied.set(name, tensor);
    }
  }
  const output = Object.entries(outputs).map(([name, tensor]) => {
    node.push({ opType: 'Identity', input: [nameOf(tensor)], output: [name] });
    return declare(name, tensor);
  });

  const domains = new Set([...operators].flatMap((operator) => operator.domain ?? []));
  const model = create(ModelProtoSchema, {
    irVersion: IR_VERSION,
    producerName: 'pagewise',
    opsetImport: [
      { domain: '', version: STANDARD_OPSET },
      ...[...domains].map((domain) => ({ domain, version: 1n })),
    ],
    metadataProps: Object.entries(metadata).map(([key, value]) => ({ key, value })),
    graph: { name: 'pagewise', node, initializer, input, output },
  });
  return { bytes: toBinary(ModelProtoSchema, model), supplied };
}
