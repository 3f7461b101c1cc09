import { isRecord } from './collections.ts';

/**
 * Checks for our own records, which may be damaged or have come with a clone. They run on every
 * command, over thousands of skills, so unlike a zod schema they make no copy and no message.
 */
export type Validator = (value: unknown) => boolean;

type Convert = (value: unknown) => unknown;

/** Validates a stored value when called, and converts between stored keys and the properties of `T`. */
export interface Codec<T, Stored = unknown> extends Validator {
  /** Does not validate `stored`: see `decodeIfValid`. */
  decode: (stored: unknown) => T;
  encode: (value: T) => Stored;
}

/** Includes `true` if `T` contains an object type whose property names a refactoring could change. */
type HasProperties<T> = T extends readonly (infer Item)[]
  ? HasProperties<Item>
  : T extends Record<string, infer Value>
    ? string extends keyof T
      ? HasProperties<Value>
      : true
    : T extends object
      ? true
      : false;

/** Marks a property that exists only in memory. */
export const NEVER_STORED = null;

/** The stored key, alone if the value needs neither validation nor conversion. */
type Field<T> =
  true extends HasProperties<T>
    ? readonly [storedKey: string, codec: Codec<T>]
    : string | readonly [storedKey: string, check: Validator];

/** Every property of `T`, including the optional ones, with its stored key. */
export type Fields<T> = { [Key in keyof T]-?: Field<T[Key]> | typeof NEVER_STORED };

type ValidatorOrCodec = Validator & Partial<Codec<unknown>>;
type UntypedField = string | [string, ValidatorOrCodec] | typeof NEVER_STORED;

/**
 * Both conversions keep the key order of their input, on which hashes depend, and omit undeclared
 * keys, so that a stored key cannot reach a property without passing that property's check.
 */
export function defineRecord<T>(fields: NoInfer<Fields<T>>): Codec<T, object> {
  const declared = Object.entries(fields as Record<string, UntypedField>).flatMap(
    ([key, field]) => {
      if (field === NEVER_STORED) return [];
      const [storedKey, check] = typeof field === 'string' ? [field] : field;
      return { key, storedKey, check };
    },
  );
  const checked = declared.filter(({ check }) => check);
  const isValid: Validator = (stored) =>
    isRecord(stored) && checked.every(({ storedKey, check }) => check?.(stored[storedKey]));
  return Object.assign(isValid, {
    decode: mapKeys(declared.map(({ key, storedKey, check }) => [storedKey, key, check?.decode])),
    encode: mapKeys(declared.map(({ key, storedKey, check }) => [key, storedKey, check?.encode])),
  }) as Codec<T, object>;
}

function mapKeys(mappings: Array<[from: string, to: string, convert?: Convert]>): Convert {
  const targets = new Map(mappings.map(([from, key, convert]) => [from, { key, convert }]));
  return (value) => {
    const input = value as Record<string, unknown>;
    const output: Record<string, unknown> = {};
    for (const key in input) {
      const target = targets.get(key);
      if (target) output[target.key] = target.convert ? target.convert(input[key]) : input[key];
    }
    return output;
  };
}

/** For a type whose keys are already external: the manifest's, another program's, or string literals. */
export function storeVerbatim<T>(check: Validator = () => true): Codec<T> {
  const identity = (value: unknown) => value as T;
  return Object.assign((stored: unknown) => check(stored), { decode: identity, encode: identity });
}

export function decodeIfValid<T>(codec: Codec<T>, stored: unknown): T | undefined {
  return codec(stored) ? codec.decode(stored) : undefined;
}

export function encodeJson<T>(codec: Codec<T>, value: NoInfer<T>, indent?: number): string {
  return JSON.stringify(codec.encode(value), null, indent);
}

type Decoded<Inner> = Inner extends Codec<infer T> ? T : never;
/** A container of plain values needs only a check, and is not copied. */
type Container<Inner, T> = Inner extends { decode: unknown } ? Codec<T> : Validator;

function defineContainer<Result>(
  inner: ValidatorOrCodec,
  isValid: Validator,
  map: (container: never, convert: Convert) => unknown,
): Result {
  const { decode, encode } = inner;
  if (!decode || !encode) return isValid as Result;
  return Object.assign(isValid, {
    decode: (stored: never) => map(stored, decode),
    encode: (value: never) => map(value, encode),
  }) as Result;
}

export function defineOptional<Inner extends Validator>(check: Inner) {
  return defineContainer<Container<Inner, Decoded<Inner> | undefined>>(
    check,
    (value) => value === undefined || check(value),
    (value: unknown, convert) => (value === undefined ? value : convert(value)),
  );
}

export function defineList<Inner extends Validator>(check: Inner) {
  return defineContainer<Container<Inner, Array<Decoded<Inner>>>>(
    check,
    (value) => Array.isArray(value) && value.every(check),
    (items: unknown[], convert) => items.map(convert),
  );
}

export function defineDictionary<Inner extends Validator>(check: Inner, checkKey?: Validator) {
  return defineContainer<Container<Inner, Record<string, Decoded<Inner>>>>(
    check,
    (value) =>
      isRecord(value) &&
      Object.values(value).every(check) &&
      (!checkKey || Object.keys(value).every(checkKey)),
    (record: object, convert) =>
      Object.fromEntries(Object.entries(record).map(([key, value]) => [key, convert(value)])),
  );
}

export const isNulFreeString = (value: unknown): value is string =>
  typeof value === 'string' && !value.includes('\0');

export const isString: Validator = (value) => typeof value === 'string';

export const isStringArray = defineList(isString);

export const isNumber: Validator = Number.isFinite;

export function defineString(predicate: (text: string) => boolean): Validator {
  return (value) => isNulFreeString(value) && predicate(value);
}
