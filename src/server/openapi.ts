import { z } from 'zod';
import { documentResultSchema } from '../analysis/result-schema.js';
import { packageVersion } from '../system/files.js';
import { analyzeQuerySchema, JSON_LINES, mediaTypeOf } from './analyze-query.js';
import { PASSWORD_HEADER } from './exchange.js';
import { refusalSchema } from './refusal.js';

const healthSchema = z.strictObject({
  status: z.enum(['ok', 'loading']),
  version: z.string(),
  running: z.int().describe('Requests that are being analysed.'),
  waiting: z.int().describe('Requests that are being uploaded, or wait for their turn.'),
});

export type Health = z.infer<typeof healthSchema>;

const REFUSALS = {
  400: 'A parameter is wrong or unknown.',
  401: 'The server has a token, and the request lacks it.',
  403: 'The Host or the Origin is not this server’s.',
  413: 'The file is over the server’s limit.',
  415: 'The body is a form, and not the file itself.',
  422: 'The file, or every page that was asked for, cannot be read.',
  503: 'The queue is full, or the server is stopping.',
};

function schemasOf(named: Record<string, z.ZodType>): object {
  const entries = Object.entries(named).flatMap(([name, schema]) => {
    const { $defs = {}, ...own } = z.toJSONSchema(schema, { io: 'input' });
    return Object.entries({ [name]: { ...own, $schema: undefined }, ...$defs });
  });
  const text = JSON.stringify(Object.fromEntries(entries));
  return JSON.parse(text.replaceAll('#/$defs/', '#/components/schemas/')) as object;
}

const json = (name: string): object => ({
  'application/json': { schema: { $ref: `#/components/schemas/${name}` } },
});

function analyzeOperation(): object {
  const { properties = {} } = z.toJSONSchema(analyzeQuerySchema, { io: 'input' });
  const password = {
    name: PASSWORD_HEADER,
    in: 'header',
    description: 'Opens a locked PDF. It is percent-encoded, as in a URL.',
    schema: { type: 'string' },
  };
  const types = analyzeQuerySchema.shape.format.unwrap().options.map(mediaTypeOf);
  const content = {
    ...Object.fromEntries(types.map((type) => [type, {}])),
    ...json('Result'),
  };
  const retry = { 'Retry-After': { description: 'In seconds.', schema: { type: 'integer' } } };
  const refusals = Object.entries(REFUSALS).map(([status, description]): [string, object] => [
    status,
    { description, content: json('Refusal'), headers: status === '503' ? retry : undefined },
  ]);
  return {
    operationId: 'analyze',
    summary: 'Analyse a PDF or an image',
    security: [{}, { token: [] }],
    parameters: [
      ...Object.entries(properties).map(([name, schema]) => ({ name, in: 'query', schema })),
      password,
    ],
    requestBody: { required: true, content: { 'application/octet-stream': {} } },
    responses: {
      200: {
        description:
          'The result. The schema is that of the format `json`; `coco` is a COCO file. ' +
          `A line of ${JSON_LINES} has a \`page\`, its \`index\` and the \`count\` of pages; ` +
          'if the work fails midway, the last line is a `Refusal`.',
        content,
      },
      ...Object.fromEntries(refusals),
    },
  };
}

export function openApiDescription(): object {
  const health = {
    operationId: 'health',
    summary: 'Whether the server is up, and its load',
    responses: {
      200: { description: 'The models are loaded.', content: json('Health') },
      503: { description: 'A new worker is loading them.', content: json('Health') },
    },
  };
  return {
    openapi: '3.1.0',
    info: { title: 'Pagewise', version: packageVersion() },
    paths: { '/v1/analyze': { post: analyzeOperation() }, '/health': { get: health } },
    components: {
      schemas: schemasOf({
        Result: documentResultSchema,
        Health: healthSchema,
        Refusal: refusalSchema,
      }),
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  };
}
