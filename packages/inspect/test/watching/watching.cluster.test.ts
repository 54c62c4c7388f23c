import { setTimeout as sleep } from 'node:timers/promises';
import { valueTexts, writerName } from '@fieldwork/fields';
import { encodeBase64, stringifyJson } from '@fieldwork/json';
import { loadKubeconfig } from '@fieldwork/kube';
import { sharedCluster } from '@fieldwork/testbed';
import { expect, onTestFinished, test } from 'vitest';
import { followTimeline, watchFights } from '../../src/index.ts';

const cluster = sharedCluster();
const patiently = { timeout: 60_000 };
const MAP = { apiVersion: 'v1', kind: 'ConfigMap' };
const SECRET = { apiVersion: 'v1', kind: 'Secret' };
const DEPLOYMENT = { apiVersion: 'apps/v1', kind: 'Deployment' };

const workload = (spec = {}, container = {}) => ({
  spec: {
    selector: { matchLabels: { app: 'a' } },
    template: {
      metadata: { labels: { app: 'a' } },
      spec: { containers: [{ name: 'c', image: 'a:1', ...container }] },
    },
    ...spec,
  },
});

function writersOf(namespace, type, name = 'a') {
  const root = type.apiVersion === 'v1' ? '/api' : '/apis';
  const path = `${root}/${type.apiVersion}/namespaces/${namespace}/${type.kind.toLowerCase()}s/${name}`;
  async function send(method, rest, options?) {
    const { status, body } = await cluster.request(method, path + rest, options);
    if (status >= 300) throw new Error(stringifyJson(body));
  }
  return {
    ref: { ...type, namespace, name },
    apply: (manager, body) =>
      send('PATCH', `?fieldManager=${manager}&force=true`, {
        body: { ...type, metadata: { name }, ...body },
      }),
    patch: (manager, body, subresource = '') =>
      send('PATCH', `${subresource}?fieldManager=${manager}`, {
        body,
        contentType: 'application/strategic-merge-patch+json',
      }),
    remove: () => send('DELETE', ''),
  };
}

/** Collects a stream's events until the test ends. */
async function collect(open, path = cluster.kubeconfig) {
  const [connection] = (await loadKubeconfig({ path })).clusters;
  const stop = new AbortController();
  const events = [];
  const reading = (async () => {
    for await (const event of open(connection.client(), stop.signal)) events.push(event);
  })().catch((error) => stop.signal.aborted || events.push(error));
  onTestFinished(() => (stop.abort(), reading.then(() => connection.close())));
  await expect.poll(() => events.length, patiently).toBeGreaterThan(0);
  return events;
}

function lineOf(event) {
  const by = event.by?.map(writerName).join('|') || '?';
  if (event.type !== 'change') return event.type === 'created' ? `${by} created` : event.type;
  const [before = '-', after = '-'] = valueTexts(event, 60);
  const from = event.from.map(writerName).toSorted().join('+');
  return `${by} ${event.field} ${before} ${after}${from && ` from ${from}`}`;
}

async function timelineOf(type, first) {
  const namespace = await cluster.namespace('timeline');
  const object = writersOf(namespace, type);
  await object.apply('a', first);
  const proxy = await cluster.proxy();
  onTestFinished(() => proxy.close());
  let cut;
  proxy.intercept(({ url }, { reset }) => {
    if (url.includes('watch=true')) cut = reset;
  });
  const events = await collect(
    (client, signal) => followTimeline(client, object.ref, { namespace, signal }),
    proxy.kubeconfig,
  );
  await expect.poll(() => cut, patiently).toBeDefined();
  const lines = () =>
    events
      .filter(({ time }) => time)
      .map(lineOf)
      .filter((line) => !/status/.test(line) && (type !== DEPLOYMENT || line !== 'gap'));
  const expectLines = (...expected) => expect.poll(lines, { timeout: 20_000 }).toEqual(expected);
  return { ...object, events, proxy, expectLines, cut: () => cut() };
}

test('each change has its writer, through sharing, removal and a new object of the name', async () => {
  const { apply, patch, remove, expectLines } = await timelineOf(MAP, { data: { k: '1', z: '1' } });
  await apply('b', { data: { k: '1' } });
  await apply('c', { data: { k: '2' } });
  await apply('c', { data: { k: '3' } });
  await patch('d', { data: { z: null, n: '1' } });
  await patch('d', { data: { k: null, n: '2' } });
  await patch('e', { data: { n: null } });
  await remove();
  await apply('f', { data: { x: '1', y: '1' } });
  // The cluster's times count whole seconds.
  await sleep(1001);
  await apply('f', { data: { x: '1' } });
  await expectLines(
    'c .data.k "1" "2" from a+b',
    'c .data.k "2" "3"',
    'd .data.z "1" - from a',
    'd .data.n - "1"',
    'd .data.k "3" - from c',
    'd .data.n "1" "2"',
    '? .data.n "2" - from d',
    'deleted',
    'f created',
    'f .data.y "1" -',
  );
});

test('the scale subresource, list items, atomic maps and credentials', async () => {
  const { patch, expectLines } = await timelineOf(DEPLOYMENT, workload({ replicas: 1 }));
  const pod = (spec) => ({ spec: { template: { spec } } });
  await patch('hpa', { spec: { replicas: 2 } }, '/scale');
  await patch('hpa', { spec: { replicas: 3 } }, '/scale');
  await patch('b', pod({ nodeSelector: { x: '1', y: '1' } }));
  await patch('c', pod({ nodeSelector: { y: null } }));
  const env = (value) => pod({ containers: [{ name: 'c', env: [{ name: 'PASSWORD', value }] }] });
  await patch('d', env('hunter2-first'));
  await patch('e', env('hunter2-second'));
  const item = '.spec.template.spec.containers[name="c"].env[name="PASSWORD"]';
  await expectLines(
    'hpa/scale .spec.replicas 1 2 from a',
    'hpa/scale .spec.replicas 2 3',
    'b .spec.template.spec.nodeSelector.x - "1"',
    'b .spec.template.spec.nodeSelector.y - "1"',
    'c .spec.template.spec.nodeSelector.y "1" - from b',
    `d ${item} - {"name":"PASSWORD","value":"(hidden)"}`,
    `e ${item}.value "(hidden: old value)" "(hidden: new value)" from d`,
  );
});

test("a Secret's changes are shown without their values, also through stringData", async () => {
  const data = { k: encodeBase64('first-value') };
  const { apply, events, expectLines } = await timelineOf(SECRET, { data });
  await apply('b', { stringData: { k: 'second-value' } });
  await expectLines('b .data.k "(hidden: old value)" "(hidden: new value)" from a');
  expect(stringifyJson(events)).not.toMatch(/-value|Zmlyc3Q|c2Vjb25k/);
});

test('a watch that breaks loses nothing, and one that expires says what it missed', async () => {
  const { apply, patch, proxy, cut, expectLines } = await timelineOf(MAP, {
    data: { k: '1', z: '1' },
  });
  /** A cut takes a moment, so the writes wait until the watch is asked for again. */
  function writeWhileCut(cutWatch, write, refusal?) {
    const next = new Promise((resolve) =>
      proxy.intercept(async (_, { reset, respond }) => {
        await write();
        proxy.intercept();
        if (refusal) respond(refusal);
        resolve(reset);
      }),
    );
    cutWatch();
    return next;
  }
  const cutAgain = await writeWhileCut(cut, async () => {
    await apply('b', { data: { k: '2' } });
    await apply('c', { data: { k: '3' } });
  });
  const seen = ['b .data.k "1" "2" from a', 'c .data.k "2" "3" from b'];
  await expectLines(...seen);

  const missed = async () => {
    await patch('d', { data: { z: null } });
    await apply('e', { data: { k: '4' } });
  };
  await writeWhileCut(cutAgain, missed, { status: 410 });
  await expectLines(...seen, 'gap', 'e .data.k "3" "4" from c', '? .data.z "1" - from a');
});

test('a timeline says when the cluster stops answering, and loses nothing meanwhile', async () => {
  const { apply, proxy, cut, events, expectLines } = await timelineOf(MAP, { data: { k: '1' } });
  const told = () => events.map(({ type }) => type).filter((type) => type.endsWith('connected'));
  proxy.intercept((_, { reset }) => reset());
  cut();
  await expect.poll(told, patiently).toEqual(['disconnected']);
  await apply('b', { data: { k: '2' } });
  proxy.intercept();
  await expectLines('b .data.k "1" "2" from a');
  expect(told()).toEqual(['disconnected', 'reconnected']);
});

/** Other tests' custom kinds come and go in the shared cluster. */
const unwatchedIn = ({ unwatched }) =>
  unwatched.map(({ kind }) => kind).filter((kind) => /^(\w+(\.apps)?|batch\/v1)$/.test(kind));

const fightsIn = async (namespace, kubeconfig?) => {
  const open = (client, signal) => watchFights(client, { namespace, signal });
  const reports = await collect(open, kubeconfig);
  return () => reports.at(-1);
};

test('fights of each sort are named, and rollouts, toggles and heartbeats beside them are not', async () => {
  const namespace = await cluster.namespace('fights');
  const [web, rolled] = ['web', 'rolled'].map((name) => writersOf(namespace, DEPLOYMENT, name));
  const [map, secret] = [MAP, SECRET].map((type) => writersOf(namespace, type));
  const lease = writersOf(namespace, { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease' });
  const sidecar = (more) => ({
    spec: { template: { spec: { containers: [{ name: 's', ...more }] } } },
  });
  await web.apply('op-a', workload({ replicas: 1, paused: true }));
  const latest = await fightsIn(namespace);
  for (let n = 0; n < 8; n++) {
    const [side, manager] = [n % 2, n % 2 ? 'op-b' : 'op-a'];
    await (side
      ? web.patch(manager, { spec: { replicas: 2 } }, '/scale')
      : web.patch(manager, { spec: { replicas: 1 } }));
    await web.patch('injector', sidecar(side ? { $patch: 'delete' } : { image: 's:1' }));
    await secret.apply(manager, { data: { key: encodeBase64(`password-of-${manager}`) } });
    await map.apply('argocd-controller', { data: { mode: side ? 'on' : 'off' } });
    await map.apply('clock', { data: { beat: new Date().toISOString(), count: String(n) } });
    await map.apply('toggler', { data: { state: side ? 'busy' : 'idle' } });
    await lease.apply(manager, { spec: { holderIdentity: manager } });
    await rolled.apply('ci', workload({ replicas: 3 }, { image: `a:${n % 4}` }));
  }
  const messages = () =>
    latest().fights.map(
      ({ ref, message }) => `${ref.name} ${message.replace(/, [\d,]+ times.*/, '')}`,
    );
  await expect
    .poll(messages, { timeout: 20_000 })
    .toEqual([
      'a .data.mode is flipped back and forth under the one name argocd-controller',
      'web .spec.replicas flips between op-a and op-b/scale',
      'web .spec.template.spec.containers[name="s"] is added by injector and removed by an unrecorded writer',
      'a .data.key flips between op-a and op-b',
    ]);
  expect(unwatchedIn(latest())).toEqual([]);
  expect(stringifyJson(latest())).not.toMatch(/password-of|cGFzc3dvcmQ/);
});

test('a fight that is going on is named at its second change, however many objects there are', async () => {
  const namespace = await cluster.namespace('fights');
  const [fought, ...before] = ['z', ...Array.from({ length: 101 }, (_, n) => `m${n}`)].map((name) =>
    writersOf(namespace, MAP, name),
  );
  await fought.apply('op-b', { data: { k: '2' } });
  // The cluster's times count whole seconds.
  await Promise.all([sleep(1001), ...before.map(({ apply }) => apply('a', {}))]);
  await fought.apply('op-a', { data: { k: '1' } });
  const latest = await fightsIn(namespace);
  await expect.poll(() => unwatchedIn(latest()), patiently).toEqual([]);
  await fought.apply('op-b', { data: { k: '2' } });
  await fought.apply('op-a', { data: { k: '1' } });
  const sides = [
    { manager: 'op-a', value: '"1"' },
    { manager: 'op-b', value: '"2"' },
  ];
  await expect.poll(() => latest().fights, patiently).toMatchObject([{ flips: 2, sides }]);
});

test('it names the kinds that may not be watched, and is refused if none may', async () => {
  const namespace = await cluster.namespace('fights');
  const rules = [
    { apiGroups: [''], resources: ['configmaps'], verbs: ['list', 'watch'] },
    { apiGroups: [''], resources: ['secrets'], verbs: ['list'] },
  ];
  const { kubeconfig } = await cluster.user([{ namespace, rules }]);
  const latest = await fightsIn(namespace, kubeconfig);
  await expect.poll(() => latest().watched, patiently).toBe(1);
  for (const kind of ['Secret', 'Deployment.apps'])
    expect(latest().unwatched).toContainEqual({ kind, reason: 'You may not watch these.' });
  await expect
    .poll(await fightsIn('default', kubeconfig), patiently)
    .toMatchObject({ status: 403 });
});

test('a kind whose watch keeps breaking, and an API that is down, are not called watched', async () => {
  const proxy = await cluster.proxy();
  onTestFinished(() => proxy.close());
  proxy.intercept(async ({ url }, { reset, forward, respond }) => {
    if (url.includes('/configmaps?watch')) reset();
    if (url !== '/apis') return;
    const answer = await forward();
    const groups = JSON.parse(answer.body);
    groups.items.find(({ metadata }) => metadata.name === 'batch').versions = [
      { version: 'v1', freshness: 'Stale' },
    ];
    respond({ ...answer, body: JSON.stringify(groups) });
  });
  const latest = await fightsIn(await cluster.namespace('fights'), proxy.kubeconfig);
  const kinds = () => unwatchedIn(latest());
  await expect.poll(kinds, patiently).toEqual(['ConfigMap', 'batch/v1']);
  proxy.intercept();
  await expect.poll(kinds, patiently).not.toContain('ConfigMap');
});
