import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { loadKubeconfig } from '@fieldwork/kube';
import { readManifest } from '@fieldwork/manifest';
import { lacksTool, sharedCluster, uniqueName } from '@fieldwork/testbed';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readRevisions } from '../../engine/src/index.ts';
import { chartInRecord, fetchChart, referencedChart, rememberedAs } from '../src/charts/index.ts';
import { renderChart, uploadedChart } from '../src/charts/index.ts';
import { ClusterProxy } from '../src/charts/proxy.ts';
import { findHelm } from '../src/programs.ts';
import { allTextOf, archiveOf, chartFiles, folderWith, HELM, loopbackServer } from './support.ts';
import { output, placesOf, thrownBy, uploadOf, within } from './support.ts';

const cluster = sharedCluster();
const SHARED = { isShared: true, limits: { renderSeconds: 120, renderMiB: 512 } };

async function clientFor(path = cluster.kubeconfig) {
  const [own] = (await loadKubeconfig({ path })).clusters;
  onTestFinished(() => own.close());
  return own.client();
}

async function render(files, { kubeconfig, namespace = 'default', ...request } = {}) {
  const client = await clientFor(kubeconfig);
  const release = { namespace, name: 'shop' };
  const chart = request.chart ?? (await uploadedChart({ files: uploadOf(chartFiles(files)) }));
  const history = Promise.resolve(await readRevisions(await clientFor(), release));
  return renderChart({ release, chart, ...request }, { client, history, ...SHARED });
}

const helm = async (args, env) =>
  output(await findHelm(), args, { KUBECONFIG: cluster.kubeconfig, ...env });
const objectsOf = ({ release }) =>
  readManifest([{ text: release.manifest }]).objects.map(({ value }) => value);
const mapOf = (data) => ({
  'templates/map.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata:\n${Object.entries(
    data,
  )
    .map(([key, expression]) => `  ${key}: {{ ${String(expression)} | quote }}\n`)
    .join('')}`,
});
const dataOf = (rendering) => objectsOf(rendering).find(({ kind }) => kind === 'ConfigMap').data;

const crdOf = (group) => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: coupons.${group}}
spec:
  group: ${group}
  scope: Namespaced
  names: {kind: Coupon, plural: coupons}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`;
const couponOf = (group) => `apiVersion: ${group}/v1\nkind: Coupon\nmetadata: {name: shop}\n`;
const LOOKUP = '(lookup "v1" "Secret" .Release.Namespace "db").data.password | b64dec';

async function namespaceWithSecret() {
  const namespace = await cluster.namespace();
  const body = { metadata: { name: 'db' }, stringData: { password: 'looked-up-words' } };
  await cluster.request('POST', `/api/v1/namespaces/${namespace}/secrets`, { body });
  return namespace;
}

describe.skipIf(await lacksTool(HELM))('charts', () => {
  test("values have the content and the types that Helm's own flags give", async () => {
    const files = mapOf({ all: 'printf "%#v" .Values' });
    const texts = [
      'a: {b: 1, keep: yes, mode: 0644}\nlist: [{x: 1}, 2]\nbig: 10000000\ntext: |\n  é 😀\n   x\n',
      '\uFEFFa: {b: null}\r\nanchor: &a {k: v}\r\nmerged: {<<: *a, "on": "1e3"}\r\n',
    ];
    const flags = {
      setJson: ['j.a={"x": [1, "a,b"]},j.b=,j.c[1]=2.5'],
      set: [
        String.raw`i=20240101,neg=-5,zero=0,lead=007,f=1.5,t=TRUE,n=null,huge=9223372036854775808,max=9223372036854775807`,
        String.raw`dot\.ted.k=a\,b=c,l={1,b,true},empty={},list[0].y=4,list[3]=x,m[1][1]=2,e=,later=1,`,
      ],
      setString: ['s=1,later=2,sl={1,2}'],
      setLiteral: [String.raw`lit.k=a,b\c={d}`],
    };
    const folder = await folderWith({
      ...within('c', chartFiles(files)),
      0: texts[0],
      1: texts[1],
    });
    const names = {
      setJson: 'set-json',
      set: 'set',
      setString: 'set-string',
      setLiteral: 'set-literal',
    };
    const expected = await helm([
      'template',
      join(folder, 'c'),
      ...texts.map((_, index) => `--values=${join(folder, `${index}`)}`),
      `--set-file=from.file=${join(folder, '0')}`,
      ...Object.entries(flags).flatMap(([key, all]) =>
        all.map((each) => `--${names[key]}=${each}`),
      ),
    ]);
    const values = texts.map((text) => ({ name: 'v.yaml', text }));
    const ours = await render(files, {
      ...flags,
      values,
      setFile: [{ key: 'from.file', text: texts[0] }],
    });
    expect(dataOf(ours)).toEqual(dataOf({ release: { manifest: expected } }));
  });

  test('a chart with an instance of its own new CRD renders with lookup, as Helm installs it', async () => {
    const [namespace, group] = [await namespaceWithSecret(), `${uniqueName('g')}.example.com`];
    const rendering = await render(
      {
        'crds/coupons.yaml': crdOf(group),
        'templates/coupon.yaml': couponOf(group),
        'templates/NOTES.txt': `Sign in to {{ .Release.Name }} with {{ ${LOOKUP} }} or {{ .Values.password }}.`,
        ...mapOf({
          found: LOOKUP,
          has: `.Capabilities.APIVersions.Has "${group}/v1/Coupon"`,
          others: `(lookup "${group}/v1" "Coupon" "" "").items | toJson`,
          scale: '.Capabilities.APIVersions.Has "apps/v1/Scale"',
          version: '.Capabilities.KubeVersion.Version',
          none: 'lookup "v1" "Coupon" "" "a" | len',
          host: 'getHostByName "localhost"',
        }),
      },
      { namespace, set: ['password=typed'] },
    );
    const version = (await cluster.request('GET', '/version')).body.gitVersion;
    expect(dataOf(rendering)).toEqual({
      found: 'looked-up-words',
      has: 'true',
      others: 'null',
      scale: 'true',
      version,
      none: '0',
      host: '',
    });
    expect(rendering).toMatchObject({
      release: { version: 1 },
      crds: [{ name: 'crds/coupons.yaml', text: crdOf(group) }],
      notes: 'Sign in to shop with (hidden) or (hidden).',
    });
  });

  test("an unknown kind and another's object are left for the plan, and cost no requests", async () => {
    const [namespace, proxy] = [await namespaceWithSecret(), await cluster.proxy()];
    onTestFinished(() => proxy.close());
    const files = {
      'templates/coupon.yaml': couponOf('nowhere.example.com'),
      'templates/taken.yaml': 'apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n',
      ...mapOf({
        found: LOOKUP,
        again: LOOKUP,
        has: '.Capabilities.APIVersions.Has "nowhere.example.com/v1"',
      }),
    };
    const rendering = await render(files, { namespace, kubeconfig: proxy.kubeconfig });
    expect(objectsOf(rendering).map(({ kind }) => kind)).toEqual(['Secret', 'ConfigMap', 'Coupon']);
    expect(dataOf(rendering)).toMatchObject({ found: 'looked-up-words', has: 'false' });
    expect(proxy.requests.map(({ method, url }) => `${method} ${url}`).toSorted()).toEqual(
      ['/api', '/api/v1', `/api/v1/namespaces/${namespace}/secrets/db`, '/apis', '/version'].map(
        (path) => `GET ${path}`,
      ),
    );
  });

  test('kinds that no template spells out are found, first or later in the manifest', async () => {
    const computed = (kind) =>
      `{{ $it := "${kind}" }}\napiVersion: v1\nkind: {{ $it }}\nmetadata: {name: a}`;
    for (const kind of ['Secret', 'Service']) {
      const files = {
        'templates/a.yaml': computed(kind),
        ...mapOf({ all: 'len .Capabilities.APIVersions | lt 60' }),
      };
      const rendering = await render(files);
      expect([objectsOf(rendering).length, dataOf(rendering)]).toEqual([2, { all: 'true' }]);
    }
  });

  test('an object that Helm cannot read is not quoted', async () => {
    const files = { 'templates/a.yaml': 'apiVersion: v1\nstringData: {a: {{ upper "hunter2" }}}' };
    const text = allTextOf(await thrownBy(render(files)));
    expect(text).toContain("'Kind' is missing");
    expect(text).not.toContain('HUNTER2');
  });

  test('a lookup that is refused or lost fails the render', async () => {
    const [namespace, proxy] = [await namespaceWithSecret(), await cluster.proxy()];
    onTestFinished(() => proxy.close());
    const files = mapOf({ found: 'lookup "v1" "Secret" .Release.Namespace "db" | len' });
    const { kubeconfig } = await cluster.user([]);
    const refused = await thrownBy(render(files, { namespace, kubeconfig }));
    expect(refused.diagnostics).toMatchObject([
      {
        message: expect.stringContaining('forbidden'),
        location: { file: 'templates/map.yaml', line: 5 },
      },
    ]);
    // A gateway's own 404 says nothing about the Secret.
    for (const fail of [
      ({ reset }) => reset(),
      ({ respond }) => respond({ status: 404, body: '<html>' }),
    ]) {
      proxy.intercept(({ url }, actions) => url.endsWith('/db') && fail(actions));
      const lost = await thrownBy(render(files, { namespace, kubeconfig: proxy.kubeconfig }));
      expect(lost.name).toMatch(/ConnectionError|ApiError/);
    }
  });

  test('the proxy only reads objects, and only for whoever has its address', async () => {
    const proxy = new ClusterProxy(await clientFor(), async () => []);
    onTestFinished(() => proxy.close());
    const address = await proxy.listen();
    const path = '/api/v1/namespaces/default/services/kubernetes';
    const statusOf = async (...args) => (await fetch(...args)).status;
    expect(await statusOf(address + path)).toBe(200);
    expect([
      await statusOf(new URL(address).origin + path),
      await statusOf(`${address}/api/v1/namespaces/default/configmaps/none`, { method: 'DELETE' }),
      await statusOf(`${address}${path}/status`),
      await statusOf(`${address}/api/v1/watch/services`),
      await statusOf(`${address}/healthz`),
    ]).toEqual([403, 403, 403, 403, 403]);
  });

  test('subcharts give their CRDs only while they are on', async () => {
    const sub = (name) =>
      chartFiles(
        {
          [`crds/${name}.yaml`]: crdOf(`${name}.example.com`),
          'templates/a.yaml': couponOf(`${name}.example.com`),
        },
        name,
      );
    const files = {
      'Chart.yaml': `${chartFiles()['Chart.yaml']}dependencies:
  - {name: one, version: 1.0.0, alias: first}
  - {name: two, version: 1.0.0, condition: two.enabled}`,
      'values.yaml': 'two: {enabled: false}',
      'charts/one-1.0.0.tgz': archiveOf(within('one', sub('one'))),
      ...within('charts/two', sub('two')),
      '.helmignore': 'crds/draft.yaml',
      'crds/draft.yaml': crdOf('draft.example.com'),
    };
    const crdsWith = async (set) =>
      (await render(files, { set })).crds.map(({ name }) => name).toSorted();
    expect(await crdsWith([])).toEqual(['charts/first/crds/one.yaml']);
    expect(await crdsWith(['two.enabled=true'])).toEqual([
      'charts/first/crds/one.yaml',
      'charts/two/crds/two.yaml',
    ]);
  });

  test("an upgrade follows Helm's release, and can use its chart and withheld values", async () => {
    const namespace = await cluster.namespace();
    const files = {
      'values.yaml': 'a: default',
      ...mapOf({ all: 'list .Release.Revision .Release.IsUpgrade .Values | toJson' }),
    };
    await helm([
      'install',
      'shop',
      await folderWith(chartFiles(files)),
      '-n',
      namespace,
      '--set=password=old',
    ]);
    const [{ record }] = await readRevisions(await clientFor(), { namespace, name: 'shop' });
    const chart = await chartInRecord(record, { isUpload: true });
    const valuesWith = async (request) =>
      JSON.parse(dataOf(await render(files, { namespace, ...request })).all);
    expect(await valuesWith({})).toEqual([2, true, { a: 'default', password: 'old' }]);
    expect((await valuesWith({ set: ['a=b'] }))[2]).toEqual({ a: 'b' });
    expect((await valuesWith({ set: ['a=b'], reuseValues: true }))[2]).toEqual({
      a: 'b',
      password: 'old',
    });
    expect((await valuesWith({ chart, set: ['password=<fieldwork:withheld>'] }))[2]).toEqual({
      a: 'default',
      password: 'old',
    });
    await helm(['uninstall', 'shop', '-n', namespace, '--keep-history']);
    expect((await render(files, { namespace })).release.version).toBe(2);
  });

  const SCHEMA = '{"properties": {"db": {"properties": {"word": {"pattern": "^x"}}}}}';

  test.each([
    [{ 'templates/a.yaml': '\n{{ .Values.no.such }}' }, 'templates/a.yaml:2', 'nil pointer'],
    [{ 'templates/a.yaml': '\n\n{{ env "HOME" }}' }, 'templates/a.yaml:3', '"env" not defined'],
    [
      { 'templates/a.yaml': '\n{{ fail (print "bad " .Values.db.word) }}' },
      'templates/a.yaml:2',
      'bad (hidden)',
    ],
    [
      {
        'templates/a.yaml': '{{ include "x" . }}',
        'templates/_x.tpl': '{{ define "x" }}\n\n{{ .a.b }}{{ end }}',
      },
      'templates/_x.tpl:3',
      'nil pointer',
    ],
    [
      { 'templates/a.yaml': 'a: 1\nb: {{ .Values.db.word }}: c\n' },
      'templates/a.yaml:2',
      'Line 2 of what',
    ],
    [
      { 'templates/a.yaml': 'kind: Secret\nmetadata: {{ .Values.db.word }}' },
      'templates/a.yaml:1',
      'not a valid manifest',
    ],
    [
      within(
        'charts/db',
        chartFiles({ 'templates/a.yaml': '{{ required "need it" .Values.it }}' }, 'db'),
      ),
      'charts/db/templates/a.yaml:1',
      'need it',
    ],
    [{ 'values.yaml': 'a: 1\nb: c: d\n' }, 'values.yaml:2', 'mapping values'],
    [{ 'values.yaml': '```yaml\na: 1\n```\n' }, 'values.yaml:1', 'Markdown code fence'],
    [
      { 'Chart.yaml': '```\napiVersion: v2\nname: shop\nversion: 1.0.0\n```\n' },
      'Chart.yaml:1',
      'Markdown code fence',
    ],
    [{ 'values.schema.json': SCHEMA }, 'mine.yaml:2', 'db.word: '],
  ])('the fault in %j has its place, and quotes no value', async (files, place, message) => {
    const error = await thrownBy(
      render(files, { values: [{ name: 'mine.yaml', text: 'db:\n  word: hunter2' }] }),
    );
    expect(placesOf(error), allTextOf(error)).toEqual([place]);
    expect(error.diagnostics[0].message).toContain(message);
    expect(allTextOf(error)).not.toMatch(/hunter|fieldwork-render/);
  });

  test('ids in a schema lead nowhere, and its own references still hold', async () => {
    const { url, requests } = await loopbackServer();
    const schema = JSON.stringify({
      $schema: 'http://json-schema.org/draft-07/schema#',
      $id: `${url}/root.json`,
      properties: { a: { $id: `${url}/a.json`, allOf: [{ $ref: '#/definitions/small' }] } },
      definitions: { small: { maximum: 9 } },
    });
    const files = { 'values.schema.json': schema };
    const { release } = await render(files, { set: ['a=1'] });
    expect(atob(release.chart.schema)).toBe(schema);
    expect((await thrownBy(render(files, { set: ['a=10'] }))).diagnostics).toMatchObject([
      { pointer: '/a' },
    ]);
    const remote = { 'values.schema.json': `{"$ref": "${url}/a.json"}` };
    expect((await thrownBy(render(remote))).code).toBe('not-allowed');
    expect(requests).toEqual([]);
  });

  test.runIf(process.platform === 'linux')(
    'a chart is stopped at the limit of memory',
    async () => {
      const error = await thrownBy(render(mapOf({ a: 'until 200000000 | len' })));
      expect(error.message).toContain('512 MiB of memory');
    },
  );

  test("a repository's chart and an OCI one are pulled with the person's own logins", async () => {
    const archive = archiveOf(within('shop', chartFiles(mapOf({ a: '1' }))));
    const config = Buffer.from('{"apiVersion":"v2","name":"shop","version":"1.0.0"}');
    const digestOf = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
    const part = (type, bytes) => ({
      mediaType: `application/vnd.cncf.helm.${type}`,
      digest: digestOf(bytes),
      size: bytes.length,
    });
    const mediaType = 'application/vnd.oci.image.manifest.v1+json';
    const manifest = JSON.stringify({
      schemaVersion: 2,
      mediaType,
      config: part('config.v1+json', config),
      layers: [part('chart.content.v1.tar+gzip', archive)],
    });
    const served = {
      'index.yaml':
        'apiVersion: v1\nentries:\n  shop: [{apiVersion: v2, name: shop, version: 1.0.0, urls: [shop-1.0.0.tgz]}]',
      'shop-1.0.0.tgz': archive,
      '1.0.0': manifest,
      ...Object.fromEntries([archive, config, manifest].map((each) => [digestOf(each), each])),
    };
    const auth = btoa('me:hunter2');
    const { url, host } = await loopbackServer((request, response) => {
      const body = served[request.url.split('/').at(-1)];
      if (request.headers.authorization !== `Basic ${auth}`)
        return response.writeHead(401, { 'www-authenticate': 'Basic realm="r"' }).end();
      if (!body) return response.writeHead(404).end();
      const headers = {
        'content-type': mediaType,
        'content-length': body.length,
        'docker-content-digest': digestOf(body),
      };
      response.writeHead(200, headers).end(body);
    });
    const home = await folderWith({
      'registry/config.json': JSON.stringify({ auths: { [host]: { auth } } }),
    });
    const env = {
      ...process.env,
      HELM_CONFIG_HOME: home,
      HELM_CACHE_HOME: home,
      HELM_DATA_HOME: home,
    };
    await helm(['repo', 'add', 'ours', url, '--username=me', '--password=hunter2'], env);
    const withLogin = { reference: 'shop', repository: `http://me:hunter2@${host}` };
    for (const source of [
      { reference: 'ours/shop' },
      withLogin,
      { reference: `oci://${host}/charts/shop`, version: '1.0.0', plainHttp: true },
    ]) {
      expect(await fetchChart(source, { env })).toEqual({ archive: archive.toString('base64') });
    }
    const chart = await referencedChart({ reference: 'ours/shop' }, { env });
    expect(dataOf(await render({}, { chart }))).toEqual({ a: '1' });
    expect(rememberedAs(withLogin)).toBe(`${url}/shop`);
    const { message } = await thrownBy(fetchChart({ ...withLogin, version: '2.0.0' }, { env }));
    expect(message).toMatch(/^Cannot get the chart shop: (?!.*hunter).*not found/s);
  });
});
