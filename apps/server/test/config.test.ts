import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../src/index.ts';
import { tempFolder } from './support.ts';

async function load(text) {
  const file = join(await tempFolder(), 'fieldwork.yaml');
  await writeFile(file, text);
  return loadConfig(file);
}

const settings = { port: 80, allowedGroups: ['', 'apps'], history: { retentionDays: 30 } };

test.each([
  ['', {}],
  ['# nothing yet\n', {}],
  ['---\nport: 80\nallowedGroups: ["", apps]\nhistory:\n  retentionDays: 30\n', settings],
  ['\uFEFFport: 80\r\n', { port: 80 }],
  [JSON.stringify(settings, null, '\t'), settings],
])('reads %j', async (text, expected) => {
  expect(await load(text)).toEqual(expected);
});

test.each([
  ['allowGroups: [apps]', 'unknown setting "allowGroups" (known: port, allowedGroups,'],
  ['allowedGroups: [apps/v1]', 'allowedGroups[0]: expected an API group without its version'],
  ['allowedGroups: []', 'name at least one group'],
  ['port: 70000', 'fieldwork.yaml: port: '],
  ['history: 30', 'history: expected a map of settings (retentionDays, maxRuns)'],
  ['history: {retentionDays: 0}', 'history.retentionDays: '],
  ['port: 1\nport: 2', 'fieldwork.yaml:2:1: duplicate'],
  ['```yaml\nport: 1\n```\n', 'fieldwork.yaml:1: This line is a Markdown code fence'],
  ['port: 1\n---\nport: 2', 'expected one document'],
])('refuses %j', async (text, message) => {
  await expect(load(text)).rejects.toThrow(message);
});

test('a missing file is named', async () => {
  const file = join(await tempFolder(), 'missing.yaml');
  await expect(loadConfig(file)).rejects.toThrow(`Cannot read the configuration ${file}`);
});
