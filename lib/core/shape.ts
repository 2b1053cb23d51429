import { Refusal } from './errors.js';
import { isRecord } from './json.js';

/** Checks a value from outside and gives it a type. `where` names it in the error. */
export type Shape<T> = (value: unknown, where: string) => T;

function checked<T>(expected: string, fits: (value: unknown) => boolean): Shape<T> {
  return (value, where) => {
    if (!fits(value)) throw new Refusal('bad-input', `${where} must be ${expected}.`);
    return value as T;
  };
}

export const text = checked<string>('a string', (value) => typeof value === 'string');
export const singleLine = checked<string>(
  'one line of at most 10,000 characters',
  (value) => typeof value === 'string' && value.length <= 10_000 && !/[\r\n\0]/.test(value),
);
export const flag = checked<boolean>('true or false', (value) => typeof value === 'boolean');
export const amount = checked<number>('a number', Number.isFinite);
export const whole = checked<number>('a whole number', (value) => Number.isSafeInteger(value) && Number(value) >= 0);

export function oneOf<const T extends string | number>(...choices: readonly T[]): Shape<T> {
  return checked(`one of ${choices.join(', ')}`, (value) => choices.includes(value as T));
}

export function optional<T>(shape: Shape<T>): Shape<T | undefined> {
  return (value, where) => (value === undefined ? undefined : shape(value, where));
}

export function nullable<T>(shape: Shape<T>): Shape<T | null> {
  return (value, where) => (value === null ? null : shape(value, where));
}

export function listOf<T>(shape: Shape<T>): Shape<T[]> {
  const list = checked<unknown[]>('a list', Array.isArray);
  return (value, where) => list(value, where).map((item, i) => shape(item, `${where}[${i}]`));
}

export const anyObject = checked<Record<string, unknown>>('an object', isRecord);

/** Unknown keys are dropped. */
export function objectOf<T>(fields: { readonly [K in keyof T]-?: Shape<T[K]> }): Shape<T> {
  return (value, where) => {
    const record = anyObject(value, where);
    const shapes = Object.entries<Shape<unknown>>(fields);
    return Object.fromEntries(shapes.map(([key, shape]) => [key, shape(record[key], `${where}.${key}`)])) as T;
  };
}
