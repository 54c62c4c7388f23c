import { setUp } from '../harness.ts';
import { configMap, object } from '../objects.ts';

export const PART_OF = 'applyset.kubernetes.io/part-of';
export const parent = configMap('fieldwork-bundle-shop');
export const lease = object('coordination.k8s.io/v1', 'Lease', 'fieldwork-bundle-shop');
export const map = (name) => configMap(name, { a: '1' });

export const stepWith = ({ steps }, role) => steps.find((step) => step.role === role);
export const written = ({ writes }) =>
  writes.map(
    ({ intent }) =>
      `${intent.verb} ${intent.role === 'leftover' || !intent.role ? intent.ref.kind : intent.role}`,
  );

/** The engine, with shorthands for a bundle named shop. */
export async function withBundle(options = {}) {
  const t = await setUp(options);
  const annotation = async (key) =>
    (await t.get(parent)).metadata.annotations[`applyset.kubernetes.io/${key}`];
  return {
    ...t,
    bundle: { namespace: t.namespace, name: 'shop' },
    ship: async (objects, more = {}) =>
      (await t.previewAndApply(objects, { bundle: 'shop', ...more })).applied,
    kinds: () => annotation('contains-group-kinds'),
    namespaces: () => annotation('additional-namespaces'),
    partOf: async (member) => (await t.get(member)).metadata.labels?.[PART_OF],
  };
}
