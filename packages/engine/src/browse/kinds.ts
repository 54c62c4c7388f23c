import type { CallOptions, Reader, Resource } from '@fieldwork/kube';
import { Refusal } from '../refusal.ts';

/** The kind that a person means by `Deployment`, `deployments`, `deploy` or `deploy.v1.apps`. */
export async function findKind(
  client: Reader,
  text: string,
  options?: CallOptions,
): Promise<Resource> {
  const [name = '', ...rest] = text.toLowerCase().split('.');
  const qualifier = rest.join('.');
  const isMeant = ({ group, version, preferred }: Resource) =>
    qualifier === (group ? `${version}.${group}` : version) ||
    (preferred && (qualifier === '' || qualifier === group));
  const candidates = (await client.resources(options)).filter(isMeant);
  const named = candidates.filter(({ kind, plural }) =>
    [kind.toLowerCase(), plural].includes(name),
  );
  const found = named.length > 0 ? named : candidates.filter((r) => r.shortNames.includes(name));

  // A custom resource called Service must not make `service` ambiguous.
  const builtIn = found.find(({ group }) => !group.includes('.'));
  const chosen = found.length === 1 ? found[0] : builtIn;
  if (chosen) return chosen;
  const choices = found.map(({ kind, group }) => `${kind.toLowerCase()}.${group}`).join(' or ');
  throw new Refusal(
    'invalid-request',
    choices
      ? `Several kinds are called ${JSON.stringify(text)}. Write ${choices}.`
      : `The cluster has no kind called ${JSON.stringify(text)}. \`kubectl api-resources\` lists its kinds.`,
  );
}
