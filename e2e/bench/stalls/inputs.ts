import { workload } from '../workload.ts';

export const MIB = 2 ** 20;
export const times = (count: number, make) => Array.from({ length: count }, (_, n) => make(n));
export const keys = (count: number, value: string) =>
  Object.fromEntries(times(count, (n) => [`key-${n}`, value]));
export const object = (kind: string, name: string, content: object) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name },
  ...content,
});
export const configMap = (name: string, data: object) => object('ConfigMap', name, { data });
export const list = (items: object[]) => ({ apiVersion: 'v1', kind: 'List', items });
/** 10,000 objects, which take just under 32 MiB as YAML or JSON. */
export const mostObjects = () =>
  times(10_000, (n) => configMap(`c-${n}`, keys(75, 'v'.repeat(26))));
export const upload = (files: Record<string, string>) =>
  Object.entries(files).map(([name, text]) => ({
    name,
    base64: Buffer.from(text).toString('base64'),
  }));

/** 10,000 Deployments and ConfigMaps, since a cluster has addresses for few Services. */
export const mostWorkloads = (version: number) =>
  workload(15_000, { version }).filter(({ kind }) => kind !== 'Service');

export const largestObjects = (value: string) =>
  times(30, (n) => configMap(`large-${n}`, keys(10_000, value.repeat(80))));
