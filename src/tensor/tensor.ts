import type { DType, NdArray } from './array.js';
import * as arithmetic from './ops/arithmetic.js';
import * as layout from './ops/layout.js';
import { matmul } from './ops/matrix.js';
import * as reduction from './ops/reduction.js';
import { runtimeSize, type Dim } from './shape.js';

/** A whole number is an ONNX `INT`, so a `FLOAT` says that it is one. */
export type Attribute = number | string | readonly number[] | { float: number };

/** One ONNX operator. An input left `undefined` is an optional one that is omitted. */
export interface Operator {
  kind: 'operator';
  type: string;
  domain?: string;
  inputs: readonly (Tensor | undefined)[];
  attributes?: Readonly<Record<string, Attribute>>;
  outputs: Tensor[];
}

/** Where a tensor's numbers come from. */
export type Source =
  | Operator
  | { kind: 'input'; name: string; dims: readonly (number | string)[] }
  | { kind: 'stored'; read: () => NdArray }
  | { kind: 'noise' };

/** Turns the gradient of a result into the gradient of `input`. */
export interface BackwardEdge {
  input: Tensor;
  gradient: (outer: Tensor) => Tensor;
}

/** The parts of `x · weightᵀ + bias`. */
export interface LinearParts {
  x: Tensor;
  weight: Tensor;
  bias?: Tensor;
}

export type Operand = Tensor | number;

/** A symbolic array: a node of a graph, with no numbers until a session runs that graph. */
export class Tensor {
  readonly shape: readonly Dim[];
  backward: readonly BackwardEdge[] = [];
  /** The same value by one of ONNX Runtime's own kernels, for when no gradient is needed. */
  fused?: () => Tensor;
  /** Set on the result of a linear layer, which int8 can replace. */
  linear?: LinearParts;

  /** A size left `undefined` is read from the tensor itself at run time. */
  constructor(
    readonly source: Source,
    readonly dtype: DType,
    shape: readonly (Dim | undefined)[],
  ) {
    this.shape = shape.map((size, axis) => size ?? runtimeSize(this, axis));
  }

  get rank(): number {
    return this.shape.length;
  }

  add(other: Operand): Tensor {
    return arithmetic.add(this, other);
  }

  sub(other: Operand): Tensor {
    return arithmetic.sub(this, other);
  }

  mul(other: Operand): Tensor {
    return arithmetic.mul(this, other);
  }

  div(other: Operand): Tensor {
    return arithmetic.div(this, other);
  }

  matmul(other: Tensor): Tensor {
    return matmul(this, other);
  }

  /** One size may be -1: whatever is left. */
  reshape(shape: readonly Dim[]): Tensor {
    return layout.reshape(this, shape);
  }

  permute(axes: readonly number[]): Tensor {
    return layout.permute(this, axes);
  }

  /** From `start` up to `end`, or to the end of the axis. */
  slice(axis: number, start: Dim, end?: Dim): Tensor {
    return layout.slice(this, axis, start, end);
  }

  expand(shape: readonly Dim[]): Tensor {
    return layout.expand(this, shape);
  }

  /** Over all axes, if none are given. */
  sum(axes?: readonly number[], keepAxes = false): Tensor {
    return reduction.sum(this, axes, keepAxes);
  }

  mean(axes?: readonly number[], keepAxes = false): Tensor {
    return reduction.mean(this, axes, keepAxes);
  }
}
