import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '@fieldwork/json';
import { createCertificate } from '@fieldwork/sandbox/testing';
import { uniqueName, type TestCluster } from './cluster.ts';
import type { OwnTestCluster } from './lifecycle.ts';

const CONFIGURATIONS = '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations';

export interface Admission {
  uid: string;
  name: string;
  namespace: string;
  operation: 'CREATE' | 'UPDATE' | 'DELETE';
  dryRun: boolean;
  object: JsonObject | null;
}

/** Nothing admits the request as it is. */
export type Verdict = { patch?: JsonObject[]; refuse?: string } | undefined;
export type Reviewer = (admission: Admission) => Verdict | Promise<Verdict>;

export interface Webhook {
  /** Decides on the ConfigMaps of one namespace; none admits them all. */
  review: (namespace: string, reviewer?: Reviewer) => void;
  close: () => void;
}

function responseTo({ uid }: Admission, { patch, refuse }: Verdict = {}) {
  if (refuse) return { uid, allowed: false, status: { code: 403, message: refuse } };
  const encoded = patch && Buffer.from(JSON.stringify(patch)).toString('base64');
  return { uid, allowed: true, ...(patch && { patchType: 'JSONPatch', patch: encoded }) };
}

/** The API server learns of a webhook a moment after it is stored. */
async function untilCalled(cluster: TestCluster, { review }: Webhook): Promise<void> {
  review('default', () => ({ refuse: 'registered' }));
  const path = '/api/v1/namespaces/default/configmaps?dryRun=All';
  const body = { metadata: { name: 'probe' } };
  while ((await cluster.request('POST', path, { body })).status !== 403) await sleep(50);
  review('default');
}

/** A mutating admission webhook on loopback. It sees every ConfigMap, so the cluster is not shared. */
export async function startWebhook(
  cluster: OwnTestCluster,
  timeoutSeconds: number,
): Promise<Webhook> {
  const reviewers = new Map<string, Reviewer | undefined>();
  const certificate = await createCertificate('fieldwork-test-webhook');
  const server = createServer(certificate, (incoming, outgoing) => {
    const answer = async () => {
      const { request, ...review } = (await json(incoming)) as { request: Admission };
      const response = responseTo(request, await reviewers.get(request.namespace)?.(request));
      outgoing.setHeader('content-type', 'application/json');
      outgoing.end(JSON.stringify({ ...review, response }));
    };
    answer().catch(() => outgoing.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const registration = {
    name: 'test.example.com',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    timeoutSeconds,
    clientConfig: {
      url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
      caBundle: Buffer.from(certificate.cert).toString('base64'),
    },
    namespaceSelector: {
      matchExpressions: [
        { key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: ['kube-system'] },
      ],
    },
    rules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'], operations: ['*'] }],
  };
  const body = { metadata: { name: uniqueName('test') }, webhooks: [registration] };
  const created = await cluster.request('POST', CONFIGURATIONS, { body });
  if (created.status !== 201) throw new Error(`No webhook: ${JSON.stringify(created.body)}`);
  const webhook: Webhook = {
    review: (namespace, reviewer) => void reviewers.set(namespace, reviewer),
    close: () => server.close().closeAllConnections(),
  };
  await untilCalled(cluster, webhook);
  return webhook;
}
