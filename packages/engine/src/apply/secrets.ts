import { encodeBase64, isMask, isSecret } from '@fieldwork/fields';
import {
  isObject,
  mapValues,
  objectAt,
  omit,
  stringAt,
  valueAt,
  withValue,
  type JsonObject,
  type JsonPath,
} from '@fieldwork/json';
import { KEEP_LIVE } from '@fieldwork/manifest';
import { StepFailure } from '../describe/failure.ts';

const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

/**
 * A Secret as it is sent: all in `data`, because the server neither removes nor protects keys that
 * come as `stringData`. Values are checked here, since its complaints about them quote them.
 */
export function toStoredForm(body: JsonObject, live: JsonObject | undefined): JsonObject {
  if (!isSecret(body) || body['apiVersion'] !== 'v1') return body;
  const liveValue = (path: JsonPath, stated: JsonPath) => {
    const value = stringAt(live, ...path);
    if (value !== undefined) return value;
    const message = `The cluster has no value for ${stated.join('.')} to keep. Fill it in, or remove it.`;
    throw new StepFailure('nothing-to-keep', message, stated);
  };
  const read = (field: 'data' | 'stringData') => {
    const values = body[field] ?? {};
    if (!isObject(values))
      throw new StepFailure('invalid', `${field} must be a map of keys to strings.`, [field]);
    return mapValues(values, (stated, key) => {
      const fault = (why: string) =>
        new StepFailure('invalid', `${field}.${key} ${why}`, [field, key]);
      const value = stated ?? '';
      if (typeof value !== 'string') throw fault('must be a string. Put the value in quotes.');
      if (value === KEEP_LIVE) return liveValue(['data', key], [field, key]);
      if (isMask(value)) throw fault(`is a mask, not a value. Fill it in, or write ${KEEP_LIVE}.`);
      if (field === 'stringData') return encodeBase64(value);
      const encoded = value.replaceAll(/[\r\n]/g, '');
      if (encoded.length % 4 === 0 && BASE64.test(encoded)) return encoded;
      throw fault('is not base64. Encode it, or move it to stringData.');
    });
  };
  const data = { ...read('data'), ...read('stringData') };
  const stored = omit(body, ['data', 'stringData']);
  const withData = Object.keys(data).length > 0 ? { ...stored, data } : stored;

  return Object.entries(objectAt(body, 'metadata', 'annotations') ?? {})
    .filter(([, value]) => value === KEEP_LIVE)
    .map(([key]) => ['metadata', 'annotations', key])
    .reduce((object, path) => withValue(object, path, liveValue(path, path)), withData);
}

/** Where a field of the stored form was written: `data.key` may have been `stringData.key`. */
export function pathInSource(source: JsonObject, path: JsonPath): JsonPath {
  const typed = ['stringData', ...path.slice(1)];
  return isSecret(source) && path[0] === 'data' && valueAt(source, typed) !== undefined
    ? typed
    : path;
}
