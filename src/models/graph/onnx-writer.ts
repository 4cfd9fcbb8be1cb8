import { create, type MessageInitShape, toBinary } from '@bufbuild/protobuf';
import {
  type AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataType as DataType,
  ModelProtoSchema,
  type NodeProtoSchema,
  TensorProto_DataLocation,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';

/** The name of a tensor in the graph. */
export type Value = string;

type Data = Float32Array | Int8Array | Uint8Array | BigInt64Array;
type Attribute = number | string | readonly number[] | { readonly float: number };

/** Stores a large tensor outside the graph, and says in which file and where. */
export type WeightSink = (bytes: Uint8Array) => { readonly location: string; readonly offset: number };

const TYPES = { float32: DataType.FLOAT, int32: DataType.INT32, int64: DataType.INT64 };

/** Collects nodes and weights, and serialises them as an ONNX model. */
export class OnnxWriter {
  readonly #sink: WeightSink | undefined;
  readonly #nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  readonly #constants: MessageInitShape<typeof TensorProtoSchema>[] = [];
  readonly #inputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];

  constructor(sink?: WeightSink) {
    this.#sink = sink;
  }

  /** A string in `shape` names a size that varies from run to run. */
  input(name: string, type: keyof typeof TYPES, shape: readonly (string | number)[]): Value {
    const dim = shape.map((size) =>
      typeof size === 'string'
        ? { value: { case: 'dimParam' as const, value: size } }
        : { value: { case: 'dimValue' as const, value: BigInt(size) } },
    );
    this.#inputs.push({
      name,
      type: { value: { case: 'tensorType', value: { elemType: TYPES[type], shape: { dim } } } },
    });
    return name;
  }

  constant(data: Data, shape: readonly number[]): Value {
    const name = `constant${this.#constants.length}`;
    const tensor = { name, dims: shape.map(BigInt), dataType: dataTypeOf(data) };
    const bytes = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
    if (this.#sink && bytes.length > 16_384) {
      const place = { ...this.#sink(bytes), length: bytes.length };
      const externalData = Object.entries(place).map(([key, value]) => ({ key, value: String(value) }));
      this.#constants.push({ ...tensor, externalData, dataLocation: TensorProto_DataLocation.EXTERNAL });
    } else {
      this.#constants.push({ ...tensor, rawData: bytes });
    }
    return name;
  }

  integers(...values: number[]): Value {
    return this.constant(BigInt64Array.from(values, BigInt), [values.length]);
  }

  scalar(value: number): Value {
    return this.constant(Float32Array.of(value), []);
  }

  /** Adds one operator. ONNX Runtime's own are written `com.microsoft.Name`. */
  op(operator: string, input: readonly Value[], attributes: Readonly<Record<string, Attribute>> = {}): Value {
    const dot = operator.lastIndexOf('.');
    const name = `value${this.#nodes.length}`;
    this.#nodes.push({
      opType: operator.slice(dot + 1),
      domain: operator.slice(0, Math.max(0, dot)),
      input: [...input],
      output: [name],
      attribute: Object.entries(attributes).map(([key, value]) => ({ name: key, ...encodeAttribute(value) })),
    });
    return name;
  }

  serialise(output: Value): Uint8Array {
    const type = { value: { case: 'tensorType' as const, value: { elemType: DataType.FLOAT } } };
    const model = create(ModelProtoSchema, {
      irVersion: 9n,
      opsetImport: [{ version: 20n }, { domain: 'com.microsoft', version: 1n }],
      graph: {
        name: 'groundwire',
        node: this.#nodes,
        initializer: this.#constants,
        input: this.#inputs,
        output: [{ name: output, type }],
      },
    });
    return toBinary(ModelProtoSchema, model);
  }
}

function dataTypeOf(data: Data): DataType {
  if (data instanceof Float32Array) return DataType.FLOAT;
  if (data instanceof BigInt64Array) return DataType.INT64;
  return data instanceof Int8Array ? DataType.INT8 : DataType.UINT8;
}

function encodeAttribute(value: Attribute): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === 'number') return { type: AttributeType.INT, i: BigInt(value) };
  if (typeof value === 'string') return { type: AttributeType.STRING, s: new TextEncoder().encode(value) };
  if ('float' in value) return { type: AttributeType.FLOAT, f: value.float };
  return { type: AttributeType.INTS, ints: value.map(BigInt) };
}
