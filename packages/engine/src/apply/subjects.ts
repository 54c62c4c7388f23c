import {
  DNS_LABEL,
  objectId,
  resolvePath,
  type FieldPath,
  type ObjectRef,
} from '@fieldwork/fields';
import {
  isEqual,
  isObject,
  listAt,
  objectAt,
  omit,
  stringAt,
  valueAt,
  withValue,
  type JsonObject,
  type JsonPath,
} from '@fieldwork/json';
import {
  UnknownKindError,
  type ObjectAddress,
  type PreviewClient,
  type Resource,
} from '@fieldwork/kube';
import {
  cleanExported,
  type Diagnostic,
  type Location,
  type ManifestObject,
} from '@fieldwork/manifest';
import { CRD, groupKind, hooksOf, reasonNotToApply, referencesOf } from '@fieldwork/relations';
import type { PlanRequest } from '../change.ts';
import { giveWay } from '../giveWay.ts';
import type { Edit } from '../patch/types.ts';
import { Refusal } from '../refusal.ts';
import { labelsOf, matchesSelector } from './selector.ts';

interface Identified {
  id: string;
  ref: ObjectRef;
  source: ManifestObject;
  /** As it will be sent: in its namespace, and cleaned of what an export carries. */
  body: JsonObject;
  notices: Diagnostic[];
  /** Why it is skipped, if it is a hook or another object that is not meant to be applied. */
  exclusion?: string;
  /** Present if only some fields of the live object are to change. */
  edit?: Edit;
}

/** One object of the manifest, and where it goes. */
export interface Subject extends Identified {
  target: ObjectAddress;
  /** Its CRD, where that is in the same manifest. */
  definition?: ManifestObject;
}

/** An object of a kind that the cluster does not serve. */
export interface Unknown extends Identified {
  error: UnknownKindError;
}

/** A notice about an object, on the line of `path` in its manifest. */
export function notice(
  { source }: Pick<Subject, 'source'>,
  severity: Diagnostic['severity'],
  code: string,
  message: string,
  path: JsonPath = ['kind'],
): Diagnostic {
  return { severity, code, message, location: source.locate(path) };
}

/** Where a field is in an object's manifest, or else its nearest ancestor. */
export function locateField(subject: Subject, path: FieldPath): Location {
  const { source } = subject;
  if (path.length === 0) return source.location;
  const find = (field: FieldPath) => resolvePath(source.value, field, { defaultedKeys: true });
  // A Secret's `data` may have been written as `stringData`.
  const place = find(path) ?? (path[0] === 'f:data' && find(path.with(0, 'f:stringData')));
  return place ? source.locate(place) : locateField(subject, path.slice(0, -1));
}

export function exclusionOf({ value }: ManifestObject, request: PlanRequest): string | undefined {
  // Such an object gets no step. It is still identified, so that no prune takes it for removed.
  if (!matchesSelector(request, labelsOf(value))) return 'It does not match the selector.';
  // Neither creates anything, so hooks need not be kept from a subresource or a patch.
  return request.subresource || request.patch ? undefined : reasonNotToApply(value);
}

interface IdentifyOptions {
  namespace: string;
  signal?: AbortSignal;
  /** Helm has chosen the objects, so none is skipped, and nobody has a text to correct. */
  isRendered?: boolean;
}

export async function identify(
  objects: ManifestObject[],
  request: PlanRequest,
  client: PreviewClient,
  { namespace: contextNamespace, signal, isRendered }: IdentifyOptions,
): Promise<{ subjects: (Subject | Unknown)[]; diagnostics: Diagnostic[] }> {
  const fallback = request.namespace || contextNamespace;
  if (!DNS_LABEL.test(fallback)) {
    throw new Refusal('invalid-request', `"${fallback}" is not a valid namespace name.`);
  }
  const whyExcluded = (object: ManifestObject) =>
    isRendered ? undefined : exclusionOf(object, request);
  const kindOf = ({ apiVersion, kind }: { apiVersion: string; kind: string }) =>
    `${apiVersion} ${kind}`;
  const defined = new Map(
    objects
      .filter((object) => groupKind(object) === CRD && !whyExcluded(object))
      .flatMap((crd) =>
        resourcesOf(crd.value).map((resource) => [kindOf(resource), { resource, crd }] as const),
      ),
  );
  const lookUp = async (object: ManifestObject) => {
    const found =
      defined.get(kindOf(object))?.resource ??
      (await client.resolve(object.apiVersion, object.kind, { signal }).catch((error: unknown) => {
        if (error instanceof UnknownKindError) return error;
        throw error;
      }));
    return [kindOf(object), found] as const;
  };
  const samples = new Map(objects.map((object) => [kindOf(object), object]));
  const kinds = new Map(await Promise.all([...samples.values()].map(lookUp)));

  const diagnostics: Diagnostic[] = [];
  const subjects = new Map<string, Subject | Unknown>();
  for (const source of objects) {
    await giveWay(signal);
    const found = kinds.get(kindOf(source));
    if (!found) continue;
    const subject =
      found instanceof UnknownKindError
        ? { ...locate(source, source.namespace), body: source.value, notices: [], error: found }
        : Object.assign(prepare(source, found, fallback, request), isRendered && { notices: [] }, {
            definition: defined.get(kindOf(source))?.crd,
          });

    const first = subjects.get(subject.id);
    const exclusion = whyExcluded(source);
    if (exclusion) {
      // A chart can use one name for several hooks, or for a hook and an ordinary object.
      if (!first) subjects.set(subject.id, { ...subject, exclusion });
      continue;
    }
    const { namespace } = subject.ref;
    if (
      request.enforceNamespace &&
      request.namespace &&
      namespace &&
      namespace !== request.namespace
    ) {
      diagnostics.push({
        severity: 'error',
        code: 'namespace-mismatch',
        message: `The namespace of ${source.kind} ${source.name}, "${namespace}", does not match the requested namespace "${request.namespace}". Change one of them, or request none.`,
        location: source.locate(['metadata', 'namespace']),
      });
    }
    if (first && !first.exclusion) diagnostics.push(duplicate(first, subject));
    else subjects.set(subject.id, subject);
  }
  if (diagnostics.some(({ severity }) => severity === 'error')) {
    throw Refusal.of('invalid-manifest', diagnostics);
  }
  return { subjects: [...subjects.values()], diagnostics };
}

function locate(source: ManifestObject, namespace: string | undefined) {
  const { apiVersion, kind, name } = source;
  const ref = namespace ? { apiVersion, kind, namespace, name } : { apiVersion, kind, name };
  return { id: objectId(ref), ref, source };
}

interface Cleaned {
  namespace: string | undefined;
  keepStatus: boolean;
  body: JsonObject;
  removed: JsonPath[];
}

/** A preview after an edit meets most values again. */
const cleanedByValue = new WeakMap<JsonObject, Cleaned>();

function bodyOf(stated: JsonObject, namespace: string | undefined, keepStatus: boolean): Cleaned {
  const known = cleanedByValue.get(stated);
  if (known && known.namespace === namespace && known.keepStatus === keepStatus) return known;
  const { value, removed } = cleanExported(stated, { keepStatus });
  const metadata = omit(objectAt(value, 'metadata') ?? {}, ['namespace']);
  if (namespace) metadata['namespace'] = namespace;
  const result = { namespace, keepStatus, body: { ...value, metadata }, removed };
  cleanedByValue.set(stated, result);
  return result;
}

function prepare(
  source: ManifestObject,
  resource: Resource,
  fallback: string,
  { subresource }: PlanRequest,
): Subject {
  const namespace = resource.namespaced ? source.namespace || fallback : undefined;
  const keepStatus = subresource === 'status' || !resource.subresources.includes('status');
  const { body, removed } = bodyOf(source.value, namespace, keepStatus);

  const notices: Diagnostic[] = [];
  const exported = removed.filter((path) => path[0] !== 'status');
  if (exported[0]) {
    const message = `Left out, because the cluster sets them: ${exported.map((path) => path.join('.')).join(', ')}.`;
    notices.push(notice({ source }, 'info', 'export-cleaned', message, exported[0]));
  }
  const { status } = source.value;
  if (!keepStatus && isObject(status) && Object.keys(status).length > 0) {
    const severity = exported.length > 0 ? 'info' : 'warning';
    const message = 'status is ignored here. To write it, apply to the status subresource.';
    notices.push(notice({ source }, severity, 'status-ignored', message, ['status']));
  }
  const [hook] = subresource ? [] : hooksOf(source.value);
  if (hook) {
    const message = `This is a hook of ${hook.tool} (${hook.events.join(', ')}). It is applied as an ordinary object: nothing waits for it, runs it again or cleans it up.`;
    const path = ['metadata', 'annotations', hook.annotation];
    notices.push(notice({ source }, 'warning', 'hook', message, path));
  }
  const target = { resource, namespace, name: source.name };
  const { id, ref } = locate(source, namespace);
  return { id, ref, source, target, body, notices };
}

function duplicate(first: Identified, second: Identified): Diagnostic {
  const place = ({ file, line }: Location) => (file ? `${file}:${line}` : `line ${line}`);
  const { location } = second.source;
  const twice = `${second.id} appears at ${place(first.source.location)} and at ${place(location)}`;
  if (isEqual(first.body, second.body)) {
    const message = `${twice}, identically. It is applied once.`;
    return { severity: 'info', code: 'duplicate-object', message, location };
  }
  const message = `${twice}, with different content. Remove or rename one.`;
  return { severity: 'error', code: 'conflicting-duplicate', message, location };
}

/** The kinds that a CRD serves, as discovery will describe them. */
export function resourcesOf(crd: JsonObject): Resource[] {
  const group = stringAt(crd, 'spec', 'group');
  const kind = stringAt(crd, 'spec', 'names', 'kind');
  const plural = stringAt(crd, 'spec', 'names', 'plural');
  if (!group || !kind || !plural) return [];
  return listAt(crd, 'spec', 'versions')
    .filter((entry) => valueAt(entry, ['served']) === true)
    .map((entry) => {
      const version = stringAt(entry, 'name') ?? '';
      return {
        apiVersion: `${group}/${version}`,
        group,
        version,
        kind,
        plural,
        namespaced: stringAt(crd, 'spec', 'scope') === 'Namespaced',
        verbs: [],
        shortNames: [],
        subresources: Object.keys(objectAt(entry, 'subresources') ?? {}),
        preferred: valueAt(entry, ['storage']) === true,
      };
    });
}

/** The objects that the server looks up when it admits this one, by step id, with their names. */
export function admissionReferencesOf({ ref, body }: Pick<Subject, 'ref' | 'body'>) {
  return referencesOf(withValue(body, ['metadata', 'namespace'], ref.namespace ?? ''))
    .filter(({ isAdmissionCheck }) => isAdmissionCheck)
    .map((reference) => ({ id: objectId(reference.ref), name: reference.ref.name }));
}
