import { isObject, listAt, objectAt, stringAt, type JsonObject } from '@fieldwork/json';
import { SchemaNode } from './node.ts';

/** The root of one kind's schema. */
export type KindSchema = SchemaNode;

const documents = new WeakMap<JsonObject, Map<string, KindSchema>>();

/** `schemas` is `components.schemas` of a group version's OpenAPI v3 document. */
export function schemaFromDocument(
  schemas: JsonObject,
  apiVersion: string,
  kind: string,
): KindSchema | undefined {
  const kinds = documents.get(schemas) ?? indexKinds(schemas);
  documents.set(schemas, kinds);
  return kinds.get(`${apiVersion} ${kind}`);
}

function indexKinds(definitions: JsonObject): Map<string, KindSchema> {
  const kinds = new Map<string, KindSchema>();
  for (const [name, schema] of Object.entries(definitions)) {
    if (!isObject(schema)) continue;
    for (const entry of listAt(schema, 'x-kubernetes-group-version-kind')) {
      const [group = '', version, kind] = ['group', 'version', 'kind'].map((key) =>
        stringAt(entry, key),
      );
      // A CRD's schema is named for its group; a built-in's for its Go package.
      const custom = name === [...group.split('.').reverse(), version, kind].join('.');
      const apiVersion = group ? `${group}/${version}` : version;
      kinds.set(`${apiVersion} ${kind}`, new SchemaNode(schema, { definitions, custom }, true));
    }
  }
  return kinds;
}

export function schemaFromCrd(crd: JsonObject, version: string): KindSchema | undefined {
  const entry = listAt(crd, 'spec', 'versions').find((each) => stringAt(each, 'name') === version);
  const schema = objectAt(entry, 'schema', 'openAPIV3Schema');
  return schema && new SchemaNode(schema, { definitions: {}, custom: true }, true);
}
