import { countOf } from '../tensor/array.js';
import { Random } from '../tensor/random.js';
import { Parameter, RunningValue } from './parameter.js';

function* members(value: unknown, path: string): Generator<[string, Module | Parameter]> {
  if (value instanceof Parameter || value instanceof Module) yield [path, value];
  if (value instanceof Module || Array.isArray(value)) {
    for (const [key, member] of Object.entries(value)) {
      yield* members(member, path ? `${path}.${key}` : key);
    }
  }
}

/** A part of a model. Its fields name its parameters, as in `blocks.0.norm1.weight`. */
export abstract class Module {
  /** Whether tracing takes the training path, with its noise. */
  protected training = false;

  parameters(): Map<string, Parameter> {
    const found = new Map<string, Parameter>();
    for (const [name, member] of members(this, '')) {
      if (member instanceof Parameter) found.set(name, member);
    }
    return found;
  }

  parameterCount(): number {
    const learnt = [...this.parameters().values()].filter((p) => !(p instanceof RunningValue));
    return learnt.reduce((sum, { dims }) => sum + countOf(dims), 0);
  }

  /** Draws starting values for every parameter that was not loaded. */
  initialize(seed: number): this {
    for (const [name, parameter] of this.parameters()) parameter.initialize(new Random(seed, name));
    return this;
  }

  /** Calls `trace` with this module and its parts on their training path. */
  inTraining<T>(trace: () => T): T {
    const modules = [...members(this, '')].flatMap(([, m]) => (m instanceof Module ? [m] : []));
    for (const module of modules) module.training = true;
    try {
      return trace();
    } finally {
      for (const module of modules) module.training = false;
    }
  }
}
