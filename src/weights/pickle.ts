import { InputError } from '../system/errors.js';

/** A Python class or function, by name. Nothing is ever looked up or called. */
export class PyGlobal {
  constructor(readonly name: string) {}
}

/** A call that Python would make, and what it would then put into the result. */
export class PyObject {
  state: Pickled = null;
  /** For subclasses of `dict`, such as `OrderedDict`. */
  readonly entries = new Map<Pickled, Pickled>();
  /** For subclasses of `list`. */
  readonly items: Pickled[] = [];

  constructor(
    readonly callable: Pickled,
    readonly args: Pickled,
  ) {}

  /** The dotted name of the class or function. */
  get name(): string | undefined {
    return this.callable instanceof PyGlobal ? this.callable.name : undefined;
  }
}

/** A reference to data kept outside the pickle. */
export class PersistentId {
  constructor(readonly id: Pickled) {}
}

/** Lists, tuples and sets are all arrays. An integer is a `bigint` only if it must be. */
export type Pickled =
  | null
  | boolean
  | number
  | bigint
  | string
  | Uint8Array
  | Pickled[]
  | Map<Pickled, Pickled>
  | PyGlobal
  | PyObject
  | PersistentId;

/** The bytes ended before the pickle did. */
export class PickleCutOff extends InputError {}

/** A tensor takes about 30 instructions, and each can cost a few hundred bytes of memory. */
const MAX_INSTRUCTIONS = 4_000_000;
const MAX_INTEGER_BYTES = 4096;
const STOP = '.';

export interface Pickle {
  value: Pickled;
  references: PersistentId[];
  /** The position after the pickle. */
  end: number;
}

/** Reads one pickle of protocol 1 to 5 as plain data. */
export function readPickle(bytes: Buffer, start = 0): Pickle {
  return new Unpickler(bytes, start).run();
}

/** The stack machine of Python's `pickletools`, whose names the comments use. */
class Unpickler {
  private stack: Pickled[] = [];
  /** The stacks that marks have set aside. */
  private readonly marked: Pickled[][] = [];
  private readonly memo = new Map<number, Pickled>();
  private readonly references: PersistentId[] = [];

  constructor(
    private readonly bytes: Buffer,
    private position: number,
  ) {}

  run(): Pickle {
    for (let count = 0; count < MAX_INSTRUCTIONS; count++) {
      const opcode = String.fromCharCode(this.unsigned(1));
      if (opcode === STOP)
        return { value: this.pop(), references: this.references, end: this.position };
      const value = this.literal(opcode);
      const made = value === undefined ? this.construct(opcode) : value;
      if (made === undefined) this.modify(opcode);
      else this.stack.push(made);
    }
    throw new InputError(
      `its pickle has over ${MAX_INSTRUCTIONS} instructions; save the model's state_dict alone`,
    );
  }

  /** Opcodes whose value is spelt out in the bytes. */
  private literal(opcode: string): Pickled | undefined {
    switch (opcode) {
      case 'N': // NONE
        return null;
      case '\x88': // NEWTRUE
      case '\x89': // NEWFALSE
        return opcode === '\x88';
      case 'K': // BININT1
        return this.unsigned(1);
      case 'M': // BININT2
        return this.unsigned(2);
      case 'J': // BININT
        return this.take(4).readInt32LE();
      case '\x8a': // LONG1
        return this.long(this.counted(1));
      case '\x8b': // LONG4
        return this.long(this.counted(4));
      case 'I': // INT
      case 'L': // LONG
        return this.decimal(this.line());
      case 'G': // BINFLOAT
        return this.take(8).readDoubleBE();
      case '\x8c': // SHORT_BINUNICODE
      case 'U': // SHORT_BINSTRING
        return this.counted(1).toString();
      case 'X': // BINUNICODE
      case 'T': // BINSTRING
        return this.counted(4).toString();
      case '\x8d': // BINUNICODE8
        return this.counted(8).toString();
      case 'C': // SHORT_BINBYTES
        return this.counted(1);
      case 'B': // BINBYTES
        return this.counted(4);
      case '\x8e': // BINBYTES8
      case '\x96': // BYTEARRAY8
        return this.counted(8);
      case ')': // EMPTY_TUPLE
      case ']': // EMPTY_LIST
      case '\x8f': // EMPTY_SET
        return [];
      case '}': // EMPTY_DICT
        return new Map();
      case 'c': // GLOBAL
        return new PyGlobal(`${this.line()}.${this.line()}`);
      default:
        return undefined;
    }
  }

  /** Opcodes that make a value from earlier ones. */
  private construct(opcode: string): Pickled | undefined {
    switch (opcode) {
      case 't': // TUPLE
      case 'l': // LIST
      case '\x91': // FROZENSET
        return this.popToMark();
      case '\x85': // TUPLE1
      case '\x86': // TUPLE2
      case '\x87': // TUPLE3
        return this.popMany(opcode.charCodeAt(0) - 0x84);
      case 'd': // DICT
        return this.setItems(this.popToMark(), new Map());
      case '\x93': {
        // STACK_GLOBAL
        const [module, name] = this.popMany(2);
        if (typeof module !== 'string' || typeof name !== 'string') this.fail('a nameless class');
        return new PyGlobal(`${module}.${name}`);
      }
      case 'R': // REDUCE
      case '\x81': // NEWOBJ
      case '\x92': {
        // NEWOBJ_EX
        const [callable, args] = this.popMany(opcode === '\x92' ? 3 : 2);
        return new PyObject(callable, args);
      }
      case 'o': {
        // OBJ
        const [callable = null, ...args] = this.popToMark();
        return new PyObject(callable, args);
      }
      case 'i': // INST
        return new PyObject(new PyGlobal(`${this.line()}.${this.line()}`), this.popToMark());
      case 'Q': // BINPERSID
        this.references.push(new PersistentId(this.pop()));
        return this.references.at(-1);
      case 'h': // BINGET
      case 'j': {
        // LONG_BINGET
        const value = this.memo.get(this.unsigned(opcode === 'h' ? 1 : 4));
        return value === undefined ? this.fail('a reference to nothing') : value;
      }
      case '2': // DUP
        return this.top();
      default:
        return undefined;
    }
  }

  /** Opcodes that leave no new value. */
  private modify(opcode: string): unknown {
    switch (opcode) {
      case '\x80': // PROTO
        return this.take(1);
      case '\x95': // FRAME
        return this.take(8);
      case '(': // MARK
        this.marked.push(this.stack);
        return (this.stack = []);
      case '0': // POP
        return this.stack.length > 0 ? this.pop() : this.popToMark();
      case '1': // POP_MARK
        return this.popToMark();
      case 'q': // BINPUT
        return this.memo.set(this.unsigned(1), this.top());
      case 'r': // LONG_BINPUT
        return this.memo.set(this.unsigned(4), this.top());
      case '\x94': // MEMOIZE
        return this.memo.set(this.memo.size, this.top());
      case 'a': // APPEND
        return this.append(this.popMany(1), this.top());
      case 'e': // APPENDS
      case '\x90': // ADDITEMS
        return this.append(this.popToMark(), this.top());
      case 's': // SETITEM
        return this.setItems(this.popMany(2), this.top());
      case 'u': // SETITEMS
        return this.setItems(this.popToMark(), this.top());
      case 'b': {
        // BUILD
        const state = this.pop();
        const target = this.top();
        return target instanceof PyObject ? (target.state = state) : this.fail('a stray state');
      }
      default:
        return this.fail(`the unknown instruction 0x${opcode.charCodeAt(0).toString(16)}`);
    }
  }

  private append(values: Pickled[], target: Pickled): Pickled {
    const list = target instanceof PyObject ? target.items : target;
    if (!Array.isArray(list)) this.fail('items outside a list');
    for (const value of values) list.push(value);
    return target;
  }

  private setItems(pairs: Pickled[], target: Pickled): Pickled {
    const map = target instanceof PyObject ? target.entries : target;
    if (!(map instanceof Map) || pairs.length % 2) this.fail('a broken dictionary');
    for (let i = 0; i < pairs.length; i += 2) map.set(pairs[i], pairs[i + 1]);
    return target;
  }

  private top(): Pickled {
    if (this.stack.length === 0) this.fail('a missing value');
    return this.stack[this.stack.length - 1];
  }

  private pop(): Pickled {
    return this.popMany(1)[0];
  }

  private popMany(count: number): Pickled[] {
    if (this.stack.length < count) this.fail('a missing value');
    return this.stack.splice(-count);
  }

  private popToMark(): Pickled[] {
    const values = this.stack;
    this.stack = this.marked.pop() ?? this.fail('a missing mark');
    return values;
  }

  private take(length: number): Buffer {
    if (this.position + length > this.bytes.length) {
      throw new PickleCutOff('the file is cut off or damaged; download or copy it again');
    }
    return this.bytes.subarray(this.position, (this.position += length));
  }

  private unsigned(width: 1 | 2 | 4 | 8): number {
    const bytes = this.take(width);
    return width === 8 ? Number(bytes.readBigUInt64LE()) : bytes.readUIntLE(0, width);
  }

  private counted(width: 1 | 4 | 8): Buffer {
    return this.take(this.unsigned(width));
  }

  private line(): string {
    const end = this.bytes.indexOf('\n', this.position);
    return this.take(end < 0 ? Infinity : end + 1 - this.position)
      .toString('utf8')
      .slice(0, -1);
  }

  /** Two's complement, little-endian. */
  private long(bytes: Buffer): number | bigint {
    if (bytes.length > MAX_INTEGER_BYTES) this.fail('an absurdly long integer');
    const digits = Buffer.from(bytes).reverse().toString('hex');
    return narrowed(BigInt.asIntN(bytes.length * 8, BigInt(`0x0${digits}`)));
  }

  private decimal(text: string): boolean | number | bigint {
    if (text === '00' || text === '01') return text === '01';
    if (text.length > MAX_INTEGER_BYTES || !/^-?\d+L?$/.test(text)) this.fail('a broken integer');
    return narrowed(BigInt(text.replace('L', '')));
  }

  private fail(what: string): never {
    throw new InputError(
      `its pickle is damaged, with ${what} at byte ${this.position - 1}; download or copy it again`,
    );
  }
}

function narrowed(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}
