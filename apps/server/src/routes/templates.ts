import {
  renderedTemplateSchema,
  renderRequestSchema,
  templateDetailSchema,
  templateListSchema,
} from '@fieldwork/api';
import { objectAt, stringAt, type JsonObject } from '@fieldwork/json';
import { WITHHELD, withholdObject } from '@fieldwork/manifest';
import { printObjects, renderTemplate, type Template } from '@fieldwork/manifest/template';
import { HttpError } from '../problem.ts';
import { jsonRoute } from '../route.ts';
import type { Services } from '../services.ts';

const MOST_PROBLEMS = 20;

function findTemplate({ templates }: Services, name: string) {
  const template = templates.get(name);
  if (template) return template;
  const known = [...templates.keys()].join(', ') || 'none';
  throw new HttpError(404, 'unknown-template', `There is no template "${name}". Known: ${known}.`);
}

function summaryOf(name: string, { title, description, objects }: Template) {
  const kinds = new Set(objects.flatMap((object) => stringAt(object, 'kind') ?? []));
  return { name, title, description, kinds: [...kinds] };
}

function withheldIn(object: JsonObject) {
  if (object.kind !== 'Secret') return [];
  const secret = stringAt(object, 'metadata', 'name') ?? '';
  return ['data', 'stringData']
    .flatMap((section) => Object.entries(objectAt(object, section) ?? {}))
    .flatMap(([key, value]) => (value === WITHHELD ? [{ secret, key }] : []));
}

export const templateRoutes = [
  jsonRoute({
    id: 'listTemplates',
    method: 'get',
    path: '/templates',
    summary: 'The catalogue of templates.',
    response: templateListSchema,
    handle: ({ services }) => ({
      templates: [...services.templates].map(([name, template]) => summaryOf(name, template)),
    }),
  }),

  jsonRoute({
    id: 'getTemplate',
    method: 'get',
    path: '/templates/{template}',
    summary: 'A template, with the schema of its parameters.',
    response: templateDetailSchema,
    handle({ services, param }) {
      const template = findTemplate(services, param('template'));
      const { schema: parameters, source } = template;
      return { ...summaryOf(param('template'), template), parameters, source };
    },
  }),

  jsonRoute({
    id: 'renderTemplate',
    method: 'post',
    path: '/templates/{template}/render',
    summary: "A template's manifest for these parameters, with Secret values withheld.",
    body: renderRequestSchema,
    response: renderedTemplateSchema,
    handle({ services, param, body }) {
      const template = findTemplate(services, param('template'));
      const { objects, problems } = renderTemplate(template, body.parameters ?? {});
      if (!objects) {
        const lines = problems
          .slice(0, MOST_PROBLEMS)
          .map(({ parameter, message }) => `${parameter.slice(0, 100)}: ${message}`);
        throw new HttpError(422, 'invalid-parameters', lines.join('\n'));
      }
      // A pipeline's log keeps its responses.
      const safe = objects.map(withholdObject);
      return { manifest: printObjects(safe), withheld: safe.flatMap(withheldIn) };
    },
  }),
];
