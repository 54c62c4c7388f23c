import { readFile, realpath } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join, posix } from 'node:path';
import { runInSlices, stringsIn, type Work } from '@fieldwork/json';
import { failure, fault, placeIn, RenderError } from '../errors.ts';
import { Allowance, filesOf, quoted, safeName, textOf, writeFiles } from '../files.ts';
import type { File, Upload } from '../files.ts';
import { findKustomize } from '../programs.ts';
import { environmentFor, run, withFolder, type RunOptions } from '../run.ts';
import { OverlayCopy } from './guard.ts';
import { uploadReader, type ReadText } from './reading.ts';
import { isKustomization } from './kustomization.ts';
import { lostDocuments } from './lostDocuments.ts';
import { kustomizeFaults, kustomizeWarnings, type Folder } from './messages.ts';

async function build(target: string, folder: Folder, env: NodeJS.ProcessEnv, options: RunOptions) {
  const command = await findKustomize(options);
  const { ok, stdout, stderr } = await run(
    [...command, '--', target],
    // Some builds of kubectl first ask the current cluster which version of themselves to run.
    { env: { ...env, KUBECONFIG: devNull } },
    options,
  );
  if (!ok) throw failure('The overlay', await kustomizeFaults(stderr, folder));
  return { manifest: stdout, diagnostics: kustomizeWarnings(stderr) };
}

/** A folder of this machine, or an address, exactly as `kubectl apply -k` renders it. */
export async function buildOverlay(target: string, options: RunOptions = {}) {
  const root = await realpath(target).catch(() => target);
  async function read(path: string) {
    const name = join(target, path);
    return readFile(join(root, path))
      .then((bytes) => ({ name, text: textOf({ name, bytes }) }))
      .catch(() => undefined);
  }
  const built = await build(
    target,
    { root, overlay: '.', read },
    options.env ?? process.env,
    options,
  );
  const faults = await lostDocuments(target);
  if (faults.length > 0) throw failure('The overlay', faults);
  return built;
}

/** The folder of the one kustomization that no other names. */
async function topOf(files: File[], readText: ReadText): Promise<string> {
  const all = files.filter(({ name }) => isKustomization(name));
  const named = new Set<string>();
  function* addFolders(own: string, paths: string[]): Work<void> {
    for (const path of paths) {
      const folder = posix.join(own, path, '.');
      if (folder !== own) named.add(folder);
      yield;
    }
  }
  for (const file of all) {
    const { documents } = await readText({ text: textOf(file) });
    const paths = documents.flatMap(({ value }) => stringsIn(value));
    await runInSlices(addFolders(posix.dirname(file.name), paths));
  }
  const unnamed = all.filter(({ name }) => !named.has(posix.dirname(name)));
  const tops = unnamed.length > 0 ? unnamed : all;
  if (tops.length <= 1) return posix.dirname(tops[0]?.name ?? '');
  const choices = tops.map(({ name }) => fault('overlay', posix.dirname(name), placeIn(name)));
  throw new RenderError('choose-overlay', 'There are several overlays. Choose one.', choices);
}

const folderNamed = (given: string) => (/^(?:\.\/?)?$/.test(given) ? '.' : safeName(given));

/** Renders files from anyone. They can make Kustomize read nothing but themselves. */
export async function renderOverlay(
  { files: uploads, folder }: { files: Upload[]; folder?: string },
  options: RunOptions = {},
) {
  const files = await runInSlices(filesOf(uploads, new Allowance(true)));
  const readText = uploadReader(options);
  const overlay = folder === undefined ? await topOf(files, readText) : folderNamed(folder);
  const copy = new OverlayCopy(files, readText);
  const kustomization = copy.kustomizationIn(overlay);
  if (!kustomization) {
    const where = overlay === '.' ? 'among these files' : `in ${quoted(overlay)}`;
    throw new RenderError('invalid-request', `There is no kustomization.yaml ${where}.`);
  }
  await copy.add(kustomization);
  async function read(name: string) {
    const file = files.find((each) => each.name === name);
    return file && { name, text: textOf(file) };
  }
  return withFolder(async (home) => {
    const root = join(home, 'upload');
    await writeFiles(root, copy.files);
    const env = environmentFor(options, home);
    const built = await build(join(root, overlay), { root, overlay, read }, env, options);
    return { ...built, folder: overlay };
  });
}
