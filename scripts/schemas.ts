// Writes the JSON Schemas in schemas/ from the validator's own description of the two files.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { format } from 'prettier';
import * as z from 'zod/mini';
import manifest from '../package.json';
import { contractSchema, integrationSchema } from '../src/core/contracts/rules/schema';

export const SCHEMA_FOLDER = path.join(__dirname, '..', 'schemas');

export function jsonSchemas() {
  const $schema = 'http://json-schema.org/draft-07/schema#';
  // VS Code's JSON support reads these two keywords.
  const tolerance = { allowComments: true, allowTrailingCommas: true };
  const contract = { $ref: '#/definitions/contract' };
  return {
    'contract.schema.json': {
      $schema,
      title: 'Remit contract',
      ...tolerance,
      anyOf: [contract, { type: 'array', items: contract }],
      definitions: { contract: lenient(contractSchema) },
    },
    'integration.schema.json': { $schema, title: 'Remit integration file', ...lenient(integrationSchema) },
    // Where Remit itself checks and completes a file, a full schema would say everything twice. This one also keeps a
    // YAML extension from taking "tasks/*.yaml" for Ansible's.
    'editor.schema.json': { $schema, title: 'Remit', ...tolerance },
  };
}

/** Allows what the reader does: other spellings of keys, a number for text, empty values, and one item for a list. */
function lenient(schema) {
  const json = z.toJSONSchema(schema, { target: 'draft-7', io: 'input' });
  delete json.$schema;
  return JSON.parse(JSON.stringify(json), (key, value) => {
    if (key === 'propertyNames') return undefined;
    if (value?.type === 'string' && !value.pattern) return { ...value, type: ['string', 'number', 'null'] };
    if (value?.type !== 'array') return value;
    const { description, ...list } = value;
    return { description, anyOf: [list, list.items] };
  });
}

if (require.main === module) {
  for (const [name, schema] of Object.entries(jsonSchemas())) {
    void format(JSON.stringify(schema), { ...manifest.prettier, parser: 'json' }).then((text) =>
      writeFileSync(path.join(SCHEMA_FOLDER, name), text),
    );
  }
}
