import { ProblemError, type ChartSource } from '@fieldwork/api';
import {
  pendingMessage,
  revisionsInSecrets,
  type RenderedRelease,
  type Revision,
} from '@fieldwork/engine';
import { numberAt, type JsonObject } from '@fieldwork/json';
import type { KubeClient } from '@fieldwork/kube';
import type { Chart } from '@fieldwork/sources/charts';
import { chooseTeam } from '@fieldwork/teams';
import { connectTo, targetOf, type Call, type Handlers } from '../call.ts';
import { sealRendered } from '../rendered.ts';

// Pasting needs none of this, so it is loaded at its first use.
const loadCharts = () => import('@fieldwork/sources/charts');

interface ChosenChart {
  chart: Chart;
  fixed: JsonObject;
  source: NonNullable<RenderedRelease['source']>;
}

/** In one request, since a render waits for it. */
async function readHistory(
  client: KubeClient,
  { namespace, name }: { namespace: string; name: string },
  signal: AbortSignal,
): Promise<Revision[]> {
  const resource = await client.resolve('v1', 'Secret', { signal });
  const labelSelector = `owner=helm,name=${name}`;
  const { items } = await client.list({ resource, namespace }, { labelSelector, signal });
  return (await revisionsInSecrets(items)).toSorted((a, b) => a.revision - b.revision);
}

function unlessPending(history: Revision[]): Revision[] {
  const message = pendingMessage(history.at(-1));
  if (message) throw new ProblemError(409, 'release-pending', message);
  return history;
}

function findChart({ services: { charts } }: Call, name: string) {
  const entry = charts?.get(name);
  if (entry) return entry;
  const known = [...(charts?.keys() ?? [])].join(', ') || 'none';
  const detail = `The catalogue has no chart "${name}". Known: ${known}.`;
  throw new ProblemError(404, 'unknown-chart', detail);
}

async function openChart(
  given: Exclude<ChartSource, { catalogue: string }>,
  { history, isShown }: { history: Promise<Revision[]>; isShown: boolean },
  { caller, signal }: Call,
): Promise<Omit<ChosenChart, 'fixed'>> {
  const charts = await loadCharts();
  if ('installed' in given) {
    // Its values are reopened from the last revision, even a failed one, and they need its chart.
    const latest = (await history).at(-1);
    if (!latest) throw new ProblemError(404, 'not-found', 'There is no such release.');
    const isUpload = caller.signedIn !== undefined;
    const chart = await charts.chartInRecord(latest.record, { isUpload, isShown }, signal);
    return { chart, source: latest.source };
  }
  if (!('reference' in given)) return { chart: await charts.uploadedChart(given), source: {} };
  if (caller.signedIn) {
    const detail = 'A shared server renders only the charts of its catalogue, and uploaded ones.';
    throw new ProblemError(403, 'not-allowed', detail);
  }
  const chart = await charts.referencedChart(given, { signal });
  return { chart, source: { reference: charts.rememberedAs(given) } };
}

/** A release from the catalogue keeps its fixed values, wherever the same chart then comes from. */
async function chooseChart(
  given: ChartSource,
  options: { history: Promise<Revision[]>; isShown: boolean },
  call: Call,
): Promise<ChosenChart> {
  if ('catalogue' in given) {
    const { open, fixed } = findChart(call, given.catalogue);
    return { chart: await open(), fixed, source: { catalogue: given.catalogue } };
  }
  const { chart, source } = await openChart(given, options, call);
  const { charts } = call.services;
  const { metadataOf, presentOf } = await loadCharts();
  const history = charts?.size ? await options.history : [];
  const present = presentOf(history);
  const candidates = [present && history.at(-1), present].filter((each) => each?.source.catalogue);
  const name = candidates.length > 0 ? (await metadataOf(chart)).name : undefined;
  const origin = candidates.find((each) => each?.chart.name === name);
  const catalogue = source.catalogue ?? origin?.source.catalogue;
  const entry = catalogue === undefined ? undefined : charts?.get(catalogue);
  if (!entry) return { chart, source, fixed: {} };
  return { chart, fixed: entry.fixed, source: { ...source, catalogue } };
}

/** On a server, each render waits for its turn and has limits. */
function inTurn<Result>(
  { services: { renders }, caller, signal }: Call,
  render: (options: {
    signal: AbortSignal;
    limits?: NonNullable<typeof renders>['limits'];
    isShared: boolean;
  }) => Promise<Result>,
): Promise<Result> {
  const options = { signal, limits: renders?.limits, isShared: caller.signedIn !== undefined };
  return renders ? renders.run(caller.user, signal, () => render(options)) : render(options);
}

export const chartHandlers = {
  async renderChart({ cluster: name, body: { team, ...body } }, call) {
    const { services, caller, signal } = call;
    const { client, namespace } = connectTo(name, call);
    // Someone in no team could not use the result.
    if (team !== undefined) chooseTeam(services.guardRails, caller, { team });
    const release = { namespace: body.release.namespace ?? namespace, name: body.release.name };
    return inTurn(call, async (options) => {
      const history = readHistory(client, release, signal).then(unlessPending);
      // It is awaited later, unless something else fails first.
      history.catch(() => {});
      const { chart, fixed, source } = await chooseChart(
        body.chart,
        { history, isShown: false },
        call,
      );
      const { digestOfSubcharts, metadataOf, renderChart } = await loadCharts();
      const { notes, diagnostics, ...rendered } = await renderChart(
        { ...body, release, chart, fixed },
        { ...options, client, history },
      );
      const { description: _, ...version } = await metadataOf(chart);
      return {
        rendered: await sealRendered(services.keys, targetOf(name, call).cluster, {
          ...rendered,
          source: { ...source, subcharts: digestOfSubcharts(chart) },
        }),
        release,
        revision: numberAt(rendered.release, 'version') ?? 1,
        chart: version,
        notes,
        diagnostics,
      };
    });
  },

  async showChart({ cluster, body: { chart: given, release } }, call) {
    const { client, namespace, signal } = connectTo(cluster, call);
    return inTurn(call, async () => {
      const history = release
        ? readHistory(
            client,
            { namespace: release.namespace ?? namespace, name: release.name },
            signal,
          )
        : Promise.resolve([]);
      history.catch(() => {});
      const { chart, fixed, source } = await chooseChart(given, { history, isShown: true }, call);
      const { describeChart } = await loadCharts();
      return { ...(await describeChart(chart, fixed)), catalogue: source.catalogue };
    });
  },

  renderOverlay: ({ body }, call) =>
    inTurn(call, async (options) =>
      (await import('@fieldwork/sources/overlays')).renderOverlay(body, options),
    ),
} satisfies Partial<Handlers>;
