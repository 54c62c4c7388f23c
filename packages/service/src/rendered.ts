/**
 * A render holds Secret values, and is written as Helm without further checks of its source. So it
 * travels sealed: only what a holder of the key has rendered can be applied.
 */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { Refusal, type RenderedRelease } from '@fieldwork/engine';
import { sealInSteps, tryUnsealInSteps, type Keys } from '@fieldwork/history';
import { jsonByteParts, parseJsonInSteps, runInSlices } from '@fieldwork/json';
import type { Cluster } from '@fieldwork/kube';

const LABEL = 'rendered release';

interface Sealed {
  cluster: { server: string; authority?: string };
  rendered: RenderedRelease;
}

export async function sealRendered(
  keys: Keys,
  cluster: Cluster,
  rendered: RenderedRelease,
): Promise<string> {
  const content: Sealed = {
    cluster: { server: cluster.server, authority: cluster.authority() },
    rendered,
  };
  await nextTurn();
  const packed = (await promisify(gzip)(Buffer.concat(await jsonByteParts(content)))).toString(
    'base64',
  );
  return runInSlices(sealInSteps(keys.secretKey, LABEL, packed));
}

/** A saved plan may reach its cluster by another address, where its certificate authority is the same. */
function isFor({ server, authority }: Sealed['cluster'], cluster: Cluster): boolean {
  if (server === cluster.server) return true;
  const [before, now] = [server, cluster.server].map((url) => URL.parse(url)?.pathname);
  return authority !== undefined && authority === cluster.authority() && before === now;
}

export async function openRendered(
  keys: Keys,
  cluster: Cluster,
  text: string,
): Promise<RenderedRelease> {
  const packed = await runInSlices(tryUnsealInSteps(keys.secretKey, LABEL, text));
  if (packed === undefined) {
    throw new Refusal(
      'invalid-request',
      'This chart was rendered under another key, or the render has been altered. Render it again.',
    );
  }
  const json = await promisify(gunzip)(Buffer.from(packed, 'base64'));
  const content = (await runInSlices(parseJsonInSteps(json.toString()))) as unknown as Sealed;
  if (isFor(content.cluster, cluster)) return content.rendered;
  throw new Refusal(
    'invalid-request',
    'This chart was rendered for another cluster. Render it again.',
  );
}
