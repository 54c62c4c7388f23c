import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { dirname, join, relative } from 'node:path';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../../server/test/support.ts';
import { readSources } from '../src/sources.ts';

async function folderOf(files) {
  const folder = await tempFolder();
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}

async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test.each([
  [false, ['a.json', 'b.yml', 'c.yaml']],
  [true, ['a.json', 'b/z.yaml', 'b.yml', 'c.yaml']],
])('a folder is read in name order (recursive: %s)', async (recursive, expected) => {
  const folder = await folderOf({
    'c.yaml': '',
    'b.yml': '',
    'a.json': '',
    'b/z.yaml': '',
    'x.md': '',
  });
  const files = await readSources([folder], { recursive });
  expect(files.map(({ name }) => relative(folder, name))).toEqual(expected);
});

const text = 'name: café 李 🙂\n';
test.each([
  ['UTF-8', Buffer.from(text)],
  ['UTF-8 with a BOM', Buffer.from(`\uFEFF${text}`)],
  ['UTF-16LE', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('%s gives the same text', async (_, bytes) => {
  const [file] = await readSources([await folderOf({ 'a.yaml': bytes })], {});
  expect(file.text).toBe(text);
});

test.each([
  [{ 'a.yaml': Buffer.from('café', 'latin1') }, '.', 'a.yaml is not UTF-8 text'],
  [{ 'sub/a.yaml': '' }, '.', 'Add -R'],
  [{}, 'missing.yaml', 'missing.yaml does not exist'],
])('%j is refused with its cause', async (files, name, message) => {
  await expect(readSources([join(await folderOf(files), name)], {})).rejects.toThrow(message);
});

test('a URL is followed, and named without its query', async () => {
  const origin = await listen(({ url }, response) => {
    if (url === '/moved?token=abc') response.writeHead(302, { location: '/a.yaml' }).end();
    else if (url === '/a.yaml') response.end(text);
    else response.writeHead(404).end();
  });
  expect(await readSources([`${origin}/moved?token=abc`], {})).toEqual([
    { name: `${origin}/moved`, text },
  ]);
  await expect(readSources([`${origin}/b.yaml?token=abc`], {})).rejects.toThrow(
    `${origin}/b.yaml answered 404`,
  );
});

test('an endless download stops at the limit', async () => {
  const chunk = Buffer.alloc(1 << 20, 'a');
  const origin = await listen((_, response) =>
    new Readable({
      read() {
        this.push(chunk);
      },
    }).pipe(response),
  );
  await expect(readSources([origin], {})).rejects.toThrow('past 32 MiB');
});
