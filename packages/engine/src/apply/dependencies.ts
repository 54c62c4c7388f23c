import { objectId } from '@fieldwork/api';
import { stringAt } from '@fieldwork/json';
import type { Subject } from './subjects.ts';

const RBAC = 'rbac.authorization.k8s.io/v1';

/** The objects that the server looks up when it admits this one, by step id, with their names. */
export function referencesOf({
  ref,
  body,
}: Pick<Subject, 'ref' | 'body'>): { id: string; name: string }[] {
  const to = (apiVersion: string, kind: string, name: string | undefined, namespace?: string) =>
    name ? [{ id: objectId({ apiVersion, kind, namespace, name }), name }] : [];
  if (ref.apiVersion === RBAC && ref.kind.endsWith('RoleBinding')) {
    const kind = stringAt(body, 'roleRef', 'kind') ?? '';
    return to(
      RBAC,
      kind,
      stringAt(body, 'roleRef', 'name'),
      kind === 'Role' ? ref.namespace : undefined,
    );
  }
  if (ref.apiVersion !== 'v1' || ref.kind !== 'Pod') return [];
  return [
    ...to(
      'v1',
      'ServiceAccount',
      stringAt(body, 'spec', 'serviceAccountName') ?? 'default',
      ref.namespace,
    ),
    ...to('scheduling.k8s.io/v1', 'PriorityClass', stringAt(body, 'spec', 'priorityClassName')),
    ...to('node.k8s.io/v1', 'RuntimeClass', stringAt(body, 'spec', 'runtimeClassName')),
  ];
}
