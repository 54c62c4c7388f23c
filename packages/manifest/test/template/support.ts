import { readManifest } from '../../src/index.ts';
import { printObjects, readTemplate, renderTemplate } from '../../src/template/index.ts';

export const THING = 'apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: thing}\n';
export const SECRET = 'apiVersion: v1\nkind: Secret\nmetadata: {name: login}\n';

/** The properties are on line 3, and the first object starts on line 5. */
export const fileOf = (properties, objects) =>
  `title: Test\nparameters:\n  properties: ${JSON.stringify(properties)}\n---\n${objects}\n`;

export function templateOf(text) {
  const { template, faults } = readTemplate({ text });
  if (!template) throw new Error(faults.map(({ message }) => message).join('\n'));
  return template;
}

/** The objects as the planner reads them from the printed manifest. */
export function readBack(template, values) {
  const { objects, problems } = renderTemplate(template, values);
  if (!objects) throw new Error(problems.map(({ message }) => message).join('\n'));
  const manifest = readManifest([{ text: printObjects(objects) }]);
  if (manifest.diagnostics.length > 0) throw new Error(manifest.diagnostics[0].message);
  return manifest.objects.map(({ value }) => value);
}
