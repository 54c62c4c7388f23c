import type { TestCluster } from '@fieldwork/testbed';
import { kubectlIn } from '../apply/screen.ts';

/** Reports on a Deployment as its controller would, in a cluster that has none. */
export function controllerOf(cluster: TestCluster, namespace: string, name: string) {
  const kubectl = kubectlIn(cluster, namespace);
  const object = `deployment/${name}`;

  async function report(available: number, progress: object) {
    const replicas = Number(await kubectl.get(object, '.spec.replicas'));
    const status = {
      observedGeneration: Number(await kubectl.get(object, '.metadata.generation')),
      replicas,
      updatedReplicas: replicas,
      readyReplicas: available,
      availableReplicas: available,
      conditions: [
        { type: 'Available', status: available === replicas ? 'True' : 'False' },
        { type: 'Progressing', ...progress },
      ],
    };
    await kubectl.run([
      'patch',
      object,
      '--subresource=status',
      '--type=merge',
      '-p',
      JSON.stringify({ status }),
    ]);
  }

  return {
    succeed: (replicas: number) =>
      report(replicas, { status: 'True', reason: 'NewReplicaSetAvailable' }),
    giveUp: () =>
      report(0, {
        status: 'False',
        reason: 'ProgressDeadlineExceeded',
        message: `ReplicaSet "${name}-5d9c" has timed out progressing.`,
      }),
    async warn(reason: string, message: string) {
      const uid = await kubectl.get(object, '.metadata.uid');
      const event = {
        apiVersion: 'v1',
        kind: 'Event',
        metadata: { generateName: `${name}-` },
        involvedObject: { apiVersion: 'apps/v1', kind: 'Deployment', namespace, name, uid },
        type: 'Warning',
        reason,
        message,
        count: 3,
        lastTimestamp: new Date().toISOString(),
      };
      await kubectl.run(['create', '-f', '-'], JSON.stringify(event));
    },
  };
}
