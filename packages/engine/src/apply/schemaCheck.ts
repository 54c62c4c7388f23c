import type { Diagnostic } from '@fieldwork/manifest';
import { checkObject, schemaFromCrd, schemaFromDocument } from '@fieldwork/manifest/schema';
import type { ApplyContext } from './context.ts';
import type { Subject } from './subjects.ts';

/** By the CRD in the manifest, else by the cluster's OpenAPI. Undefined if there is no schema. */
export async function schemaFindings(
  { client, signal }: ApplyContext,
  { source, body, definition, target: { resource } }: Subject,
  options: { partial: boolean },
): Promise<Diagnostic[] | undefined> {
  const published = definition
    ? undefined
    : await client.schemas(resource.apiVersion, { signal }).catch(() => undefined);
  const schema = definition
    ? schemaFromCrd(definition.value, resource.version)
    : published && schemaFromDocument(published.schemas, resource.apiVersion, resource.kind);
  return schema && checkObject({ ...source, value: body }, schema, options);
}
