import type { JsonObject } from '@fieldwork/json';

const text = (description = ''): JsonObject => ({ type: 'string', description });
const textMap = (description: string): JsonObject => ({
  type: 'object',
  description,
  additionalProperties: text(),
});

/** Every resource's `metadata`. A CRD leaves it out, and a pasted one has no cluster to ask. */
export const OBJECT_META: JsonObject = {
  type: 'object',
  description: "The object's name, namespace, labels and annotations.",
  properties: {
    name: text('Unique among objects of this kind in the namespace.'),
    namespace: text('The namespace that holds the object.'),
    labels: textMap('Keys and values that selectors can match.'),
    annotations: textMap('Keys and values for tools to read. Selectors cannot match them.'),
    finalizers: {
      type: 'array',
      description: 'The object is not deleted until this list is empty.',
      items: text(),
      'x-kubernetes-list-type': 'set',
    },
    ownerReferences: {
      type: 'array',
      description: 'The object is deleted once all of these are gone.',
      items: {
        type: 'object',
        required: ['apiVersion', 'kind', 'name', 'uid'],
        properties: {
          apiVersion: text(),
          kind: text(),
          name: text(),
          uid: text(),
          controller: { type: 'boolean' },
          blockOwnerDeletion: { type: 'boolean' },
        },
      },
    },
    generateName: text(),
    uid: text(),
    resourceVersion: text(),
    selfLink: text(),
    generation: { type: 'integer' },
    creationTimestamp: text(),
    deletionTimestamp: text(),
    deletionGracePeriodSeconds: { type: 'integer' },
    managedFields: { type: 'array' },
  },
};
