// Fields and their values, as JSON states them.
import { z } from 'zod';
import type { FieldValues } from './labels.js';

export const jsonSchema = z.json();
export const recordSchema = z.record(z.string(), jsonSchema);
export type Json = z.infer<typeof jsonSchema>;
export type JsonRecord = z.infer<typeof recordSchema>;

export type FieldRow = [field: string, value: string];

export function isRecord(value: Json | undefined): value is JsonRecord {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An array gives several values, and an object fields such as `vendor.name`. */
function rowsOfValue(field: string, value: Json): FieldRow[] {
  if (Array.isArray(value)) return value.flatMap((one) => rowsOfValue(field, one));
  if (isRecord(value)) return fieldRowsOf(value, `${field}.`);
  // No page spells true or false.
  return value === null || typeof value === 'boolean' ? [] : [[field, String(value)]];
}

export function fieldRowsOf(record: JsonRecord, prefix = ''): FieldRow[] {
  return Object.entries(record).flatMap(([field, value]) => rowsOfValue(prefix + field, value));
}

/** An empty value means that the field is absent. */
export function valuesOf(rows: readonly FieldRow[]): FieldValues {
  const values = new Map<string, Set<string>>();
  for (const row of rows) {
    const [field, value] = row.map((cell) => cell.normalize().replace(/\s+/g, ' ').trim());
    if (value !== '') values.set(field, (values.get(field) ?? new Set<string>()).add(value));
  }
  return Object.fromEntries([...values].map(([field, list]) => [field, [...list]]));
}
