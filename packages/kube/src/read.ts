import { child, isObject, listAt, numberAt, stringAt, type JsonObject } from '@fieldwork/json';
import {
  errorFromResponse,
  isKubernetesObject,
  isStatus,
  readBody,
  readLongBody,
  stringsAt,
  tryParse,
  type ApiResponse,
} from './response.ts';
import { collectionPath, encodeBody, objectPath, query } from './encode.ts';
import type { Session } from './connection.ts';
import type {
  AccessQuestion,
  CallOptions,
  Collection,
  ListOptions,
  LogOptions,
  Page,
  RawResponse,
  Rights,
  ObjectAddress,
  UserInfo,
} from './types.ts';

const METADATA_ONLY =
  'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

const NO_SUCH_PATH = '404 page not found';

export async function get(session: Session, target: ObjectAddress, { signal }: CallOptions = {}) {
  const response = await session.send({ method: 'GET', path: objectPath(target), signal });
  return isAbsent(response, target) ? undefined : readLongBody(response);
}

/** A gateway's own 404 says nothing about the object, and must not be previewed as `created`. */
function isAbsent({ status, text }: ApiResponse, { name }: ObjectAddress): boolean {
  if (status !== 404) return false;
  const body = tryParse(text);
  return isStatus(body) ? stringAt(body, 'details', 'name') === name : text.trim() === NO_SUCH_PATH;
}

/** Only the API server's own refusals are answers. Any other is thrown, as is a refused credential. */
export async function raw(
  session: Session,
  path: string,
  { accept, signal }: CallOptions & { accept: string },
): Promise<RawResponse> {
  const headers = { accept, 'accept-encoding': 'gzip' };
  const response = await session.send({ method: 'GET', path, headers, signal });
  const { status, text } = response;
  if (status === 200) return { status, text };
  if (status !== 401 && (isStatus(tryParse(text)) || text.trim() === NO_SUCH_PATH)) {
    return { status, text };
  }
  throw errorFromResponse(response);
}

export async function list(
  session: Session,
  collection: Collection,
  options: ListOptions = {},
): Promise<Page> {
  const { labelSelector, fieldSelector, limit, metadataOnly, at, signal } = options;
  const version = at
    ? { resourceVersion: at, resourceVersionMatch: 'Exact' }
    : { continue: options.continue };
  const search = query({ labelSelector, fieldSelector, limit, ...version });
  const response = await session.send({
    method: 'GET',
    path: collectionPath(collection) + search,
    headers: { 'accept-encoding': 'gzip', ...(metadataOnly && { accept: METADATA_ONLY }) },
    signal,
  });
  const body = await readLongBody(
    response,
    (page) => isKubernetesObject(page) && (page.items === null || Array.isArray(page.items)),
  );
  const { apiVersion, kind } = collection.resource;
  return {
    items: listAt(body, 'items')
      .filter(isObject)
      // The spread makes apiVersion and kind the first keys. The assignment overwrites the
      // PartialObjectMetadata that a metadata-only list gives as each item's kind.
      .map((item) => Object.assign({ apiVersion, kind, ...item }, { apiVersion, kind })),
    resourceVersion: stringAt(body, 'metadata', 'resourceVersion') ?? '',
    continue: stringAt(body, 'metadata', 'continue') || undefined,
    remaining: numberAt(body, 'metadata', 'remainingItemCount'),
  };
}

export async function log(session: Session, pod: ObjectAddress, options: LogOptions) {
  const { signal, ...which } = options;
  const path = `${objectPath(pod)}/log${query(which)}`;
  const response = await session.send({ method: 'GET', path, signal });
  if (response.status !== 200) throw errorFromResponse(response);
  return response.text;
}

export async function whoAmI(session: Session, options?: CallOptions): Promise<UserInfo> {
  const question = { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' };
  const status = await review(session, question, options);
  return {
    username: stringAt(status, 'userInfo', 'username') ?? '',
    groups: stringsAt(status, 'userInfo', 'groups'),
  };
}

export async function can(session: Session, question: AccessQuestion, options?: CallOptions) {
  const { verb, resource, name = '', namespace = '' } = question;
  const resourceAttributes = {
    verb,
    group: resource.group,
    version: resource.version,
    resource: resource.plural,
    namespace: resource.namespaced ? namespace : '',
    name,
  };
  const type = { apiVersion: 'authorization.k8s.io/v1', kind: 'SelfSubjectAccessReview' };
  const status = await review(session, { ...type, spec: { resourceAttributes } }, options);
  return child(status, 'allowed') === true;
}

export async function rights(
  session: Session,
  namespace: string,
  options?: CallOptions,
): Promise<Rights> {
  const type = { apiVersion: 'authorization.k8s.io/v1', kind: 'SelfSubjectRulesReview' };
  const status = await review(session, { ...type, spec: { namespace } }, options);
  return {
    rules: listAt(status, 'resourceRules').map((rule) => ({
      verbs: stringsAt(rule, 'verbs'),
      apiGroups: stringsAt(rule, 'apiGroups'),
      resources: stringsAt(rule, 'resources'),
      resourceNames: stringsAt(rule, 'resourceNames'),
    })),
    incomplete: child(status, 'incomplete') === true,
  };
}

/** Asks the server about the caller. It is a POST, but stores nothing, so it may be retried. */
async function review(
  session: Session,
  body: JsonObject & { apiVersion: string; kind: string },
  { signal }: CallOptions = {},
) {
  const response = await session.send({
    method: 'POST',
    path: `/apis/${body.apiVersion}/${body.kind.toLowerCase()}s`,
    headers: { 'content-type': 'application/json' },
    body: encodeBody(body),
    signal,
  });
  return readBody(response, ({ kind }) => kind === body.kind).status;
}
