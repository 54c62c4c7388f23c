import { readdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { binaries, lacksTool } from '@fieldwork/testbed';
import { describe, expect, test } from 'vitest';
import { buildOverlay, renderOverlay } from '../src/overlays/index.ts';
import { findKustomize } from '../src/programs.ts';
import { allTextOf, folderWith, KUSTOMIZE, loopbackServer, output } from './support.ts';
import { placesOf, thrownBy, uploadOf } from './support.ts';

const MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {key: one}\n';
const builtIn = (kind, more) =>
  `apiVersion: builtin\nkind: ${kind}\nmetadata: {name: x}\n${more}\n`;
const inline = (field, text) => `${field}: [${JSON.stringify(text)}]`;
const shared = { isShared: true, limits: { renderSeconds: 60, renderMiB: 512 } };
const upload = (files, folder) => renderOverlay({ files: uploadOf(files), folder }, shared);

const SHOP = {
  'base/kustomization.yaml': `resources: [a.yaml]
configMapGenerator:
  - name: settings
    files: [named=data/one.txt, data/one.txt]
    envs: [app.env]
    literals: [URL=https://example.com/a]
`,
  'base/a.yaml': `${MAP}---\n${MAP.replace('name: a', 'name: b')}`,
  'base/data/one.txt': 'café\n',
  'base/app.env': '# A comment\nA=1\n\nB=\n',
  'extra/kustomization.yaml':
    'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nnameSuffix: -x\n',
  'prod/kustomization.yml': `resources: [../base/]
components: [../extra]
commonAnnotations: {docs: 'https://example.com', "on": "yes"}
patches: [{path: patch.yaml}]
${inline('patchesStrategicMerge', MAP.replace('key: one', 'inline: two'))}
transformers: [labels, ${JSON.stringify(builtIn('PrefixTransformer', 'prefix: p-\nfieldSpecs: [{path: metadata/name}]'))}]
`,
  'prod/patch.yaml': MAP.replace('one', 'two'),
  'prod/labels/kustomization.yaml': 'resources: [labels.yaml]',
  'prod/labels/labels.yaml': builtIn(
    'LabelTransformer',
    'labels: {a: b}\nfieldSpecs: [{path: metadata/labels, create: true}]',
  ),
};

describe.skipIf(await lacksTool(KUSTOMIZE))('overlays', () => {
  test('an upload and a folder give what Kustomize gives, however they were saved', async () => {
    const folder = join(await folderWith(SHOP), 'prod');
    const manifest = await output(await findKustomize(), [folder]);
    expect(manifest).toContain('inline: two');
    expect(await buildOverlay(folder)).toMatchObject({ manifest });
    expect(await upload(SHOP)).toMatchObject({ manifest, folder: 'prod' });
    for (const encoding of ['utf8', 'utf16le']) {
      const saved = Object.entries(SHOP).map(([name, text]) => [
        name,
        name.endsWith('.txt')
          ? text
          : Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, encoding),
      ]);
      expect(await upload(Object.fromEntries(saved)), encoding).toMatchObject({ manifest });
    }
  });

  test.each([
    ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['CR alone', (text) => text.replaceAll('\n', '\r')],
  ])('no object of a file in %s is lost', async (_, save) => {
    const files = { ...SHOP, 'base/a.yaml': save(SHOP['base/a.yaml']) };
    expect((await upload(files)).manifest).toContain('name: p-b-x');
    const folder = await folderWith(files);
    const error = await thrownBy(buildOverlay(join(folder, 'prod')));
    expect(placesOf(error)).toEqual([join(folder, 'base/a.yaml:1')]);
  });

  const fenced = (text) => `\`\`\`yaml\n${text}\n\`\`\`\n`;
  const FENCE_FAULT = [{ message: expect.stringContaining('Markdown code fence') }];

  test.each([
    ['prod/kustomization.yml', fenced, 1],
    ['base/kustomization.yaml', fenced, 1],
    ['extra/kustomization.yaml', (text) => `Here it is:\n\n${fenced(text)}Done.\n`, 3],
    ['base/kustomization.yaml', (text) => `${text}\`\`\`\n`, 7],
  ])(
    'fences in %s are named in a folder, and passed over in an upload',
    async (name, save, line) => {
      const files = { ...SHOP, [name]: save(SHOP[name]) };
      expect((await upload(files)).manifest).toBe((await upload(SHOP)).manifest);
      const folder = await folderWith(files);
      const error = await thrownBy(buildOverlay(join(folder, 'prod')));
      expect(error.diagnostics).toMatchObject(FENCE_FAULT);
      expect(placesOf(error)).toEqual([join(folder, `${name}:${line}`)]);
    },
  );

  test.each([
    'resources: [fenced.yaml]',
    'resources: [a.yaml]\npatches: [{path: fenced.yaml}]',
    'resources: [a.yaml]\npatchesStrategicMerge: [fenced.yaml]',
    'resources: [a.yaml]\nreplacements: [{path: fenced.yaml}]',
  ])('fences in the file of %j are named', async (text) => {
    const files = { 'kustomization.yaml': text, 'a.yaml': MAP, 'fenced.yaml': fenced(MAP) };
    const folder = await folderWith(files);
    const errors = await Promise.all([upload(files), buildOverlay(folder)].map(thrownBy));
    expect(errors.map(({ diagnostics }) => diagnostics)).toMatchObject([FENCE_FAULT, FENCE_FAULT]);
    expect(errors.map(placesOf)).toEqual([['fenced.yaml:1'], [join(folder, 'fenced.yaml:1')]]);
  });

  test('fences that did no harm are not blamed for another fault', async () => {
    const files = { 'kustomization.yaml': fenced('resources: [a.yaml]'), 'a.yaml': 'kind: "' };
    expect(placesOf(await thrownBy(upload(files)))).toEqual(['a.yaml:1']);
  });

  test('a kustomization that is read in the thread is checked like any other', async () => {
    const long = (resource) => ({
      'kustomization.yaml': `commonAnnotations: {a: ${'x'.repeat(2 ** 20)}}\nresources: [${resource}]`,
      'a.yaml': MAP,
    });
    expect((await upload(long('a.yaml'))).manifest).toContain('key: one');
    const error = await thrownBy(upload(long('../a.yaml')));
    expect(error.code).toBe('not-allowed');
    expect(placesOf(error)).toEqual(['kustomization.yaml:2']);
  });

  test('texts that each need a thread are read only for as long as a render may take', async () => {
    const ten = (alias) => `[${Array(10).fill(alias).join(', ')}]`;
    const patch = `{a: &a ${'x'.repeat(300)}, b: &b ${ten('*a')}, c: &c ${ten('*b')}, d: ${ten('*c')}}`;
    const text = `patchesStrategicMerge:\n- &p '${patch}'\n${'- *p\n'.repeat(2000)}`;
    const files = uploadOf({ 'kustomization.yaml': text });
    const limits = { ...shared.limits, renderSeconds: 1 };
    expect(await thrownBy(renderOverlay({ files }, { ...shared, limits }))).toMatchObject({
      code: 'limit-exceeded',
      message: 'Reading the kustomizations took over 1 s (limits.renderSeconds).',
    });
  });

  test('of several overlays, one must be chosen', async () => {
    const files = { ...SHOP, 'dev/kustomization.yaml': 'resources: [../base]\nnamespace: dev' };
    const error = await thrownBy(upload(files));
    expect(error.code).toBe('choose-overlay');
    expect(placesOf(error)).toEqual(['prod/kustomization.yml:1', 'dev/kustomization.yaml:1']);
    expect((await upload(files, 'dev/')).manifest).toContain('namespace: dev');
  });

  const fetching = (url) =>
    [
      'resources',
      'bases',
      'components',
      'crds',
      'configurations',
      'patchesStrategicMerge',
      'generators',
      'transformers',
      'validators',
      'RESOURCES',
      'reſources',
    ]
      .map((field) => `${field}: ["${url}"]`)
      .concat(
        ['patches', 'patchesJson6902', 'replacements'].map(
          (field) => `${field}: [{PATH: "${url}"}]`,
        ),
        [`files: ["${url}"]`, `files: ["a=${url}"]`, `envs: ["${url}"]`, `env: "${url}"`].flatMap(
          (source) => [
            `configMapGenerator: [{name: a, ${source}}]`,
            inline('generators', builtIn('SecretGenerator', source)),
          ],
        ),
        `openapi: {path: "${url}"}`,
        `<<: {resources: ["${url}"]}`,
        `resources: [!!binary ${btoa(url)}]`,
        inline('transformers', builtIn('PatchTransformer', `path: ${url}`)),
        inline('transformers', builtIn('PatchJson6902Transformer', `path: ${url}`)),
        inline('transformers', builtIn('PatchStrategicMergeTransformer', `paths: ["${url}"]`)),
        inline(
          'transformers',
          builtIn('ReplacementTransformer', `replacements: [{path: "${url}"}]`),
        ),
        inline('validators', builtIn('ValueAddTransformer', `targetFilePath: ${url}`)),
        `helmCharts: [{name: a, repo: "${url}"}]`,
        inline('generators', builtIn('HelmChartInflationGenerator', `repo: ${url}`)),
      );

  test('no field of an upload fetches an address, at the top or in a base', async () => {
    const { url, requests } = await loopbackServer((_, response) => response.end(MAP));
    const top = { 'kustomization.yaml': 'resources: [base]' };
    for (const text of [
      ...fetching(`${url}/a.yaml`),
      ...fetching(`${url.toUpperCase()}/a/b.git`),
    ]) {
      for (const files of [
        { 'kustomization.yaml': text },
        { ...top, 'base/kustomization.yaml': text },
      ]) {
        const error = await thrownBy(upload(files, '.'));
        expect([error.code, ...placesOf(error)], text).toEqual([
          'not-allowed',
          `${Object.keys(files).at(-1)}:1`,
        ]);
      }
    }
    expect(requests).toEqual([]);
    // The person's own folder may, as with kubectl.
    const own = await folderWith({ 'kustomization.yaml': `resources: ["${url}/a.yaml"]` });
    expect((await buildOverlay(own)).manifest).toContain('key: one');
  });

  test('an upload reads no other file, runs nothing and takes no variable', async () => {
    const outside = await folderWith({
      'kustomization.yaml': 'resources: [a.yaml]',
      'a.yaml': MAP,
    });
    const runs = `apiVersion: example.com/v1\nkind: Run\nmetadata:\n  name: a\n  annotations:\n    config.kubernetes.io/function: 'exec: {path: ./run}'\n`;
    const others = {
      'run.yaml': runs,
      'bare.env': 'A=1\nHOME\n',
      'changed/kustomization.yaml': 'resources: []\npatches: []',
    };
    for (const text of [
      `resources: [${outside}]`,
      `resources: [../../../../../..${outside}]`,
      `resources: ["file://${outside}"]`,
      `configMapGenerator: [{name: a, files: [${outside}/a.yaml]}]`,
      'configMapGenerator: [{name: a, envs: [bare.env]}]',
      'generators: [run.yaml]',
      inline('transformers', runs),
      'transformers: [changed]',
    ]) {
      const error = await thrownBy(upload({ ...others, 'kustomization.yaml': text }, '.'));
      expect(error.code, text).toBe('not-allowed');
    }
    for (const name of ['../a', '/a', 'a/../../b', String.raw`a\..\..\b`, 'C:/a']) {
      expect((await thrownBy(upload({ ...SHOP, [name]: '' }))).code, name).toBe('not-allowed');
    }
  });

  const SECRET = 'apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {a: hunter2}\n';

  test.each([
    ['resources:\n  - a.yaml\n  - gone.yaml', 'kustomization.yaml:3'],
    ['namespace: a\nresorces: [a.yaml]', 'kustomization.yaml:2'],
    ['namespace: a\nresources: [a.yaml\n', 'kustomization.yaml:2'],
    ['resources: [a.yaml]\nkind: kustomization', 'kustomization.yaml:2'],
    ['resources: [bad.yaml]', 'bad.yaml:9'],
    ['resources: [nameless.yaml]', 'nameless.yaml:1'],
    ['secretGenerator:\n  - name: a\n    literals: [a=hunter2, hunter2]', 'kustomization.yaml:3'],
    [`resources: [a.yaml]\npatches: [{patch: ${JSON.stringify(SECRET)}}]`, 'kustomization.yaml:2'],
    [`resources: [a.yaml]\npatches: [{patch: "stringData: {a: hunter2"}]`, 'kustomization.yaml:2'],
    [
      `namespace: a\n${inline('patchesStrategicMerge', 'stringData:\n  a: hunter2\n')}`,
      'kustomization.yaml:2',
    ],
  ])('the fault in a base with %j has its place, and quotes no value', async (text, place) => {
    const files = {
      'top/kustomization.yaml': 'resources: [../base]',
      'base/kustomization.yaml': text,
      'base/a.yaml': MAP,
      'base/bad.yaml': `${MAP}---\n${SECRET.replace('hunter2}', '"hunter2}')}`,
      'base/nameless.yaml': SECRET.replace('metadata: {name: s}\n', ''),
    };
    const folder = await folderWith(files);
    const errors = await Promise.all(
      [upload(files, 'top'), buildOverlay(join(folder, 'top'))].map(thrownBy),
    );
    expect(errors.map(placesOf), errors.map(allTextOf).join()).toEqual([
      [`base/${place}`],
      [join(folder, 'base', place)],
    ]);
    expect(errors.map(allTextOf).join()).not.toMatch(/hunter|fieldwork-render/);
  });
});

test('kubectl will do, and without either the message says what to install', async () => {
  const [folder, cache] = [await folderWith(SHOP), await folderWith()];
  const env = { PATH: cache, FIELDWORK_CACHE_DIR: cache };
  await expect(buildOverlay(folder, { env })).rejects.toThrow(
    'Overlays need kustomize or kubectl.',
  );
  expect(await readdir(cache)).toEqual([]);
  await symlink((await binaries()).kubectl, join(cache, 'kubectl'));
  expect((await buildOverlay(join(folder, 'prod'), { env })).manifest).toContain('inline: two');
});
