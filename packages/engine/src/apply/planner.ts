import { objectId } from '@fieldwork/fields';
import { withoutValue, type JsonObject, type JsonPath } from '@fieldwork/json';
import { ApiError } from '@fieldwork/kube';
import { groupKind } from '@fieldwork/relations';
import { saysMissing, StepFailure } from '../describe/failure.ts';
import { NOTICE } from '../events.ts';
import { asHotfix } from '../hotfix/step.ts';
import { evaluatePatch } from '../patch/evaluate.ts';
import { retryIfMoved } from '../send.ts';
import { outcome, withNotices, type Evaluation } from '../step.ts';
import { withAddedLabels, type ApplyContext } from './context.ts';
import { evaluateBySchema, evaluateInStandIn, withAllocations } from './deferred.ts';
import { LiveObjects } from './liveObjects.ts';
import { withOurLabels } from './membership.ts';
import { managingToolNotices } from './notices.ts';
import { evaluateProposalOnly } from './proposalOnly.ts';
import { evaluatingOnlyChanges } from './recentEvaluations.ts';
import { describeRefusal } from './schemaCheck.ts';
import { refuseStaleExport } from './staleExport.ts';
import { admissionReferencesOf, notice, type Subject } from './subjects.ts';
import { evaluateSubresource } from './subresources.ts';
import { evaluateUnreadable } from './unreadable.ts';

/** Chooses how each object of a manifest is previewed, given what the others will create or change. */
export class Planner {
  private readonly context: ApplyContext;
  private readonly subjects: Map<string, Subject>;
  private readonly limitRanges: Subject[];
  private readonly standIns: string[];
  private readonly liveObjects: LiveObjects;
  private readonly evaluateApply: ReturnType<typeof evaluatingOnlyChanges>;
  private readonly previews = new Map<string, Promise<Evaluation>>();

  constructor(context: ApplyContext, subjects: Subject[], standIns: string[]) {
    this.context = context;
    this.subjects = new Map(subjects.map((subject) => [subject.id, subject]));
    this.limitRanges = subjects.filter(({ ref }) => groupKind(ref) === 'LimitRange');
    this.standIns = standIns;
    this.evaluateApply = evaluatingOnlyChanges(context);
    this.liveObjects = new LiveObjects(
      context.client,
      subjects.map(({ target }) => target),
      context.signal,
    );
  }

  preview(subject: Subject): Promise<Evaluation> {
    const preview =
      this.previews.get(subject.id) ?? this.finish(subject, this.evaluateAmongPeers(subject));
    this.previews.set(subject.id, preview);
    return preview;
  }

  recheck(subject: Subject): Promise<Evaluation> {
    return this.finish(subject, this.evaluate(subject, { mayUseList: false }));
  }

  /** The preview of an object that is refused until another step is written. `held` are ports and addresses that it frees. */
  previewAfter(subject: Subject, held: JsonPath[]): Promise<Evaluation> {
    const { context } = this;
    const probe = { ...subject, body: held.toReversed().reduce(withoutValue, subject.body) };
    const evaluation = held[0]
      ? this.evaluateAmongPeers(probe).then((each) => withAllocations(each, subject.body, held))
      : this.liveObjects
          .read(subject.target)
          .then((live) => evaluateBySchema(context, subject, live));
    return this.finish(subject, evaluation);
  }

  private async finish(subject: Subject, pending: Promise<Evaluation>): Promise<Evaluation> {
    const evaluation = await pending.then(
      (evaluated) => refuseStaleExport(this.context, subject, evaluated),
      (error: unknown) => describeRefusal(this.context, subject, error, undefined),
    );
    const { subresource } = this.context.request;
    const described = subresource
      ? { ...evaluation, outcome: { ...evaluation.outcome, subresource } }
      : evaluation;
    const notices = [...subject.notices, ...managingToolNotices(subject, described)];
    return notices.length > 0 ? withNotices(described, notices) : described;
  }

  /** The preview of another object of the manifest, if it is one. */
  private async peer(id: string | undefined): Promise<Evaluation | undefined> {
    const subject = id === undefined ? undefined : this.subjects.get(id);
    return subject && this.preview(subject);
  }

  private async evaluateAmongPeers(subject: Subject): Promise<Evaluation> {
    const { context } = this;
    if (context.request.subresource || subject.edit)
      return this.evaluate(subject, { mayUseList: true });
    const namespaceId = subject.ref.namespace && `namespace/${subject.ref.namespace}`;
    const crdId = subject.definition && objectId({ ...subject.definition, namespace: undefined });
    const [namespace, crd] = await Promise.all([this.peer(namespaceId), this.peer(crdId)]);
    const isNewNamespace = namespace?.outcome.action === 'created';
    const isNewKind =
      crd?.outcome.action === 'created' ||
      crd?.outcome.action === 'replaced' ||
      // Someone who may not read the CRD can still tell that it is new.
      (!context.run &&
        crd?.outcome.error?.missingRights &&
        !(await this.servedVersions(subject))[0]);
    const isChangedKind =
      crd?.outcome.action === 'configured' &&
      crd.effect?.changes.some(({ path }) => path[0] === 'f:spec');

    const needs: string[] = [];
    if (namespaceId && isNewNamespace) needs.push(namespaceId);
    if (crdId && (isNewKind || isChangedKind)) needs.push(crdId);
    const deferred = (evaluation: Evaluation, why: string) => {
      const message = `It will be dry-run just before it is written, because ${why}.`;
      return {
        ...withNotices(evaluation, [notice(subject, 'info', NOTICE.deferred, message)]),
        needs,
      };
    };

    if (isNewKind || (isChangedKind && isNewNamespace)) {
      return deferred(
        await evaluateBySchema(context, subject, undefined),
        'its CRD is still to be written',
      );
    }
    if (isChangedKind)
      return deferred(await this.underChangedCrd(subject), 'its CRD changes first');
    const limits = groupKind(subject.ref) === 'Pod' ? await this.limitRangesBefore(subject) : [];
    const limited = (evaluation: Evaluation): Evaluation => {
      if (limits.length === 0 || evaluation.outcome.action !== 'created') return evaluation;
      const message = `${limits.join(' and ')} is written first, and may add resource defaults that the diff does not show.`;
      const noted = withNotices(evaluation, [notice(subject, 'warning', NOTICE.deferred, message)]);
      return { ...noted, needs: [...needs, ...limits] };
    };
    if (isNewNamespace)
      return limited({
        ...(await evaluateInStandIn(
          context,
          withAddedLabels(context, subject, undefined),
          this.standIns,
        )),
        needs,
      });

    const evaluation = limited(await this.evaluate(subject, { mayUseList: true }));
    if (!context.run && evaluation.outcome.error?.missingRights) {
      return evaluateProposalOnly(context, subject, await this.liveObjects.read(subject.target));
    }
    const { error } = evaluation.outcome;
    if (error?.code !== 'not-found' && error?.code !== 'forbidden') return evaluation;
    const blocker = [[namespaceId, namespace] as const, [crdId, crd] as const].find(
      ([, peer]) => peer?.outcome.action === 'failed',
    );
    if (blocker && error.code === 'not-found') {
      return {
        outcome: outcome('skipped', 'none', {
          reason: `It needs ${blocker[0]}, which cannot be applied.`,
        }),
      };
    }
    for (const { id, name } of admissionReferencesOf(subject)) {
      if (saysMissing(error.message, name) && (await this.peer(id))?.outcome.action === 'created')
        needs.push(id);
    }
    if (needs.length === 0) return evaluation;
    const live = await this.liveObjects.read(subject.target);
    return deferred(
      await evaluateBySchema(context, subject, live),
      `${needs.join(' and ')} is still to be created`,
    );
  }

  /** For a Pod: the LimitRanges of its namespace that the manifest creates or changes. */
  private async limitRangesBefore({ ref }: Subject): Promise<string[]> {
    const ranges = this.limitRanges.filter((range) => range.ref.namespace === ref.namespace);
    const previews = await Promise.all(ranges.map((range) => this.preview(range)));
    return ranges.filter((_, i) => previews[i]?.effect?.writes.length).map(({ id }) => id);
  }

  /** The object is checked against the new schema. The present CRD still gives the diff, where it accepts the object. */
  private async underChangedCrd(subject: Subject): Promise<Evaluation> {
    const bySchema = await evaluateBySchema(
      this.context,
      subject,
      await this.readInAnyVersion(subject),
    );
    if (bySchema.outcome.action === 'failed') return bySchema;
    const present = await this.evaluate(subject, { mayUseList: true }).catch(() => bySchema);
    if (present.outcome.action === 'failed') return bySchema;
    return {
      ...present,
      outcome: { ...present.outcome, verification: bySchema.outcome.verification },
    };
  }

  private async servedVersions({ target: { resource } }: Subject) {
    const { client, signal } = this.context;
    const all = await client.resources({ signal });
    return all.filter(({ group, kind }) => group === resource.group && kind === resource.kind);
  }

  /** The manifest's version may be one that only the new CRD serves. */
  private async readInAnyVersion(subject: Subject): Promise<JsonObject | undefined> {
    const { client, signal } = this.context;
    const { target } = subject;
    const { apiVersion } = target.resource;
    const served = await this.servedVersions(subject);
    const resource = served.find((r) => r.apiVersion === apiVersion) ?? served[0];
    const live = resource && (await client.get({ ...target, resource }, { signal }));
    return live && { ...live, apiVersion };
  }

  private evaluate(subject: Subject, { mayUseList }: { mayUseList: boolean }): Promise<Evaluation> {
    const { context } = this;
    const { client, signal, request } = context;
    return retryIfMoved(async (isRepeat) => {
      const reading =
        mayUseList && !isRepeat
          ? this.liveObjects.read(subject.target)
          : client.get(subject.target, { signal });
      const live = await reading.catch((error: unknown) =>
        error instanceof ApiError && error.status === 403 ? error : Promise.reject(error),
      );
      const { edit } = subject;
      if (live instanceof ApiError) {
        if (edit) throw new StepFailure('forbidden', 'Patching it needs the right to read it.');
        return evaluateUnreadable(context, subject, live);
      }
      // The text of an object that has gone since it was opened is all of that object.
      if (edit && (live || edit.type !== 'text'))
        return asHotfix(context, await evaluatePatch(context, subject, edit, live));
      return request.subresource
        ? evaluateSubresource(context, subject, live, request.subresource)
        : withOurLabels(context, subject, live, (s) => this.evaluateApply(s, live));
    });
  }
}
