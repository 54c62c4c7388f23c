import type { Access } from '@fieldwork/api';

const READ = ['get', 'list', 'watch'];
const WRITE = ['create', 'update', 'patch'];

/** Everyone may ask who they are and what they may do. */
const SELF_REVIEW = /^selfsubject/;

function phraseOf(verbs: Set<string>): string {
  if (verbs.has('*')) return 'Do anything';
  const words = new Set<string>();
  const name = (word: string, group: string[], needed: string[]) => {
    if (!needed.every((verb) => verbs.has(verb))) return [];
    words.add(word);
    return group;
  };
  const named = [
    ...name('read', READ, ['get', 'list']),
    ...name('change', WRITE, ['create', 'patch']),
    ...name('delete', ['delete', 'deletecollection'], ['delete']),
  ];
  const all = [...words, ...[...verbs].filter((verb) => !named.includes(verb)).sort()];
  const phrase = new Intl.ListFormat('en-GB').format(all);
  return phrase.charAt(0).toUpperCase() + phrase.slice(1);
}

function targetsOf({ apiGroups, resources, resourceNames }: Access['rules'][number]): string[] {
  const only = resourceNames.length > 0 ? ` (only ${resourceNames.join(', ')})` : '';
  const everything = apiGroups.includes('*')
    ? 'everything'
    : `everything in ${apiGroups.map((group) => group || 'core').join(', ')}`;
  return resources
    .filter((resource) => !SELF_REVIEW.test(resource))
    .map((resource) => (resource === '*' ? everything : resource) + only);
}

/** RBAC's rules as `['Read and change', ['configmaps', 'secrets']]`, the widest rights first. */
export function describeRules(rules: Access['rules']): [phrase: string, resources: string[]][] {
  const verbsOn = new Map<string, Set<string>>();
  for (const rule of rules) {
    for (const target of targetsOf(rule)) {
      verbsOn.set(target, new Set([...(verbsOn.get(target) ?? []), ...rule.verbs]));
    }
  }
  if (verbsOn.get('everything')?.has('*')) return [['Do anything', ['everything']]];
  const breadth = (verbs: Set<string>) => (verbs.has('*') ? 100 : verbs.size);
  const lines = new Map<string, string[]>();
  for (const [target, verbs] of [...verbsOn].sort(([, a], [, b]) => breadth(b) - breadth(a))) {
    const phrase = phraseOf(verbs);
    lines.set(phrase, [...(lines.get(phrase) ?? []), target].sort());
  }
  return [...lines];
}
