import { expect, test } from 'vitest';
import { cleanExported } from '../src/index.ts';
import { fixture, values } from './support.ts';

const object = (type: string, metadata: string, rest = '') => {
  const [apiVersion, kind] = type.split(' ');
  return values(
    `{apiVersion: ${apiVersion}, kind: ${kind}, metadata: {name: a, ${metadata}}, ${rest}}`,
  )[0]!;
};

test('an export keeps only what its author could have written', () => {
  const exported = values(fixture('exported-object'))[0]!;
  const { value, removed } = cleanExported(exported, { keepStatus: false });
  expect(value.metadata).toEqual({ name: 'exported-object', namespace: 'default' });
  expect(removed.map((path) => path[1])).toEqual([
    'managedFields',
    'uid',
    'resourceVersion',
    'creationTimestamp',
  ]);
  expect(exported.metadata).toHaveProperty('uid');
});

const OWNER = 'ownerReferences: [{uid: b}]';
const ADDRESS = 'spec: {clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1], type: ClusterIP}';
const JOB =
  'selector: {matchLabels: {controller-uid: u}}, template: {metadata: {labels: {controller-uid: u, job-name: a}}, spec: {}}';

test.for([
  ['v1 Pod', `uid: u, ${OWNER}`, 'status: {}', '', ''],
  ['v1 Pod', OWNER, '', OWNER, ''],
  [
    'apps/v1 Deployment',
    'annotations: {deployment.kubernetes.io/revision: "3"}',
    'spec: {template: {metadata: {creationTimestamp: null, labels: {a: b}}}}',
    '',
    'spec: {template: {metadata: {labels: {a: b}}}}',
  ],
  ['v1 Service', 'uid: u', ADDRESS, '', 'spec: {type: ClusterIP}'],
  ['v1 Service', '', ADDRESS, '', ADDRESS],
  [
    'v1 Service',
    'managedFields: [{fieldsV1: {"f:spec": {"f:clusterIP": {}}}}]',
    ADDRESS,
    '',
    ADDRESS,
  ],
  ['v1 Service', 'uid: u', 'spec: {clusterIP: None}', '', 'spec: {clusterIP: None}'],
  ['batch/v1 Job', 'uid: u', `spec: {${JOB}}`, '', 'spec: {template: {spec: {}}}'],
  [
    'batch/v1 Job',
    'uid: u',
    `spec: {manualSelector: true, ${JOB}}`,
    '',
    `spec: {manualSelector: true, ${JOB}}`,
  ],
] as const)('%s with {%s} and {%s}', ([type, metadata, rest, cleanMetadata, cleanRest]) => {
  const { value } = cleanExported(object(type, metadata, rest), { keepStatus: false });
  expect(value).toEqual(object(type, cleanMetadata, cleanRest));
});

test('status stays when asked for', () => {
  const pod = object('v1 Pod', '', 'status: {phase: Running}');
  expect(cleanExported(pod, { keepStatus: true })).toEqual({ value: pod, removed: [] });
});
