import { groupOf, isBuiltInGroup, type ObjectRef } from '@fieldwork/fields';

const WORKLOAD = /^(Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Job|Pod)$/;

/** Whether a controller has work to do after a write to this object, which can fail. */
export function canRollOut({ apiVersion, kind }: ObjectRef): boolean {
  return WORKLOAD.test(kind) || !isBuiltInGroup(groupOf(apiVersion));
}
