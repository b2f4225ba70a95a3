// Fields and their values, as JSON states them.
import { z } from 'zod';
import type { FieldValues } from './labels.js';

/** An empty cell, also as pandas, databases and spreadsheets write one. */
const ABSENT = /^(|NaN|nan|NaT|NULL|null|#N\/A)$/;
const SCIENTIFIC = /^-?\d\.\d+e[+-]\d+$/i;

const jsonSchema = z.json();
export const recordSchema = z.record(z.string(), jsonSchema);
const listedSchema = z.array(z.object({ key: z.string(), value: jsonSchema }));

export type Json = z.infer<typeof jsonSchema>;
export type JsonRecord = z.infer<typeof recordSchema>;

export type FieldRow = [field: string, value: string];

export function isRecord(value: Json | undefined): value is JsonRecord {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An array gives several values, and an object fields such as `vendor.name`. */
export function rowsOfValue(field: string, value: Json): FieldRow[] {
  if (Array.isArray(value)) return value.flatMap((one) => rowsOfValue(field, one));
  if (isRecord(value)) return fieldRowsOf(value, `${field}.`);
  // No page spells true or false.
  return value === null || typeof value === 'boolean' ? [] : [[field, String(value)]];
}

function fieldRowsOf(record: JsonRecord, prefix = ''): FieldRow[] {
  return Object.entries(record).flatMap(([field, value]) => rowsOfValue(prefix + field, value));
}

/** A document's fields: the record's own, or its `fields`, which may be listed as in a result. */
export function fieldsOf(record: JsonRecord): FieldRow[] {
  const listed = listedSchema.safeParse(record.fields).data;
  if (listed) return listed.flatMap(({ key, value }) => rowsOfValue(key, value));
  return fieldRowsOf(isRecord(record.fields) ? record.fields : record);
}

export function valuesOf(rows: readonly FieldRow[]): FieldValues {
  const values = new Map<string, Set<string>>();
  for (const row of rows) {
    const [field, value] = row.map((cell) => cell.normalize().replace(/\s+/g, ' ').trim());
    if (ABSENT.test(value)) continue;
    const written = SCIENTIFIC.test(value) ? String(Number(value)) : value;
    values.set(field, (values.get(field) ?? new Set<string>()).add(written));
  }
  return Object.fromEntries([...values].map(([field, list]) => [field, [...list]]));
}
