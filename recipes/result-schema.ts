// Writes docs/result.schema.json from the zod schema.
import { writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import { resultJsonSchema } from '../src/analysis/result-schema.js';
import { packagePath } from '../src/system/files.js';

const filepath = packagePath('docs/result.schema.json');
const style = await resolveConfig(filepath);
await writeFile(filepath, await format(JSON.stringify(resultJsonSchema()), { ...style, filepath }));
