import { createHash } from 'node:crypto';
import type { Environment, RecentEvaluation } from '@fieldwork/engine';
import { parseJson, stringAt, stringifyJson, type JsonObject } from '@fieldwork/json';
import type { PreviewClient, Writer, WriteResult } from '@fieldwork/kube';
import type { KnownDocument } from '@fieldwork/manifest';
import type { Target } from '@fieldwork/teams';
import { readingAhead, type AskedLists } from './readAhead.ts';

/** A verdict also rests on quotas, webhooks and rights, whose changes nothing here would notice. */
const LIFETIME_MS = 30_000;
/** For all callers together, in characters of JSON. */
const MAX_SIZE = 56 * 1024 * 1024;
/** A document is kept as text and parsed, and YAML is denser than JSON. */
const SIZE_PER_YAML_CHARACTER = 4;
const SIZE_PER_LISTED_OBJECT = 1500;

/** What one caller's previews of one cluster have learnt. Its parts rest on each other, so they expire together. */
class Memory {
  /** As JSON: few are asked for again, and one string costs the collector less than its objects. */
  readonly answers = new Map<string, string>();
  readonly lists = new Map<string, JsonObject[]>();
  readonly documents = new Map<string, KnownDocument>();
  /** Has a key for the value of each of the documents. */
  readonly evaluations = new Map<JsonObject, RecentEvaluation | undefined>();
  lastAsked: AskedLists = new Map();
  size = 0;
  expiry?: NodeJS.Timeout;
}

type Reuse = Pick<Environment, 'recentLists' | 'knownDocuments' | 'recentEvaluations'>;

/**
 * Spares a preview the dry runs that the one before it made, and the work around them. Each is known
 * by who asked and by the whole request, whose body is pinned to the live object's version: that is
 * read afresh every time.
 */
export class RecentDryRuns {
  /** By caller, the oldest first. */
  private readonly memories = new Map<string, Memory>();
  private size = 0;

  /**
   * What one preview is made with. A run, or an approval, never rests on any of it. A `fresh`
   * preview reuses nothing, and what it learns replaces all that was known.
   */
  forPreview(
    client: PreviewClient,
    { cluster, caller, actingFor }: Target,
    { fresh, signal }: { fresh: boolean; signal?: AbortSignal },
  ): Reuse & { client: PreviewClient } {
    const asker = JSON.stringify([
      cluster.name,
      caller.user,
      caller.signedIn?.groups,
      actingFor?.team,
    ]);
    if (fresh) this.drop(asker);
    const memory = this.memories.get(asker) ?? this.begin(asker);
    const { answers, lists, documents, evaluations } = memory;
    const partOf = <Key, Value>(
      part: Map<Key, Value | undefined>,
      sizeOf: (value: Value, key: Key) => number,
    ) => ({
      get: (key: Key) => (fresh ? undefined : part.get(key)),
      set: (key: Key, value: Value) => {
        if (this.makeRoom(asker, memory, sizeOf(value, key))) part.set(key, value);
      },
    });
    const known = partOf<string, KnownDocument>(
      documents,
      (_, text) => text.length * SIZE_PER_YAML_CHARACTER,
    );
    const ahead = readingAhead(client, memory.lastAsked, signal);
    memory.lastAsked = ahead.asked;
    return {
      client: remembering(
        ahead.client,
        partOf<string, string>(answers, (answer) => answer.length),
      ),
      recentLists: partOf<string, JsonObject[]>(
        lists,
        (objects) => objects.length * SIZE_PER_LISTED_OBJECT,
      ),
      knownDocuments: {
        get(text) {
          const document = known.get(text);
          // Only now is this known to be an edit of an earlier manifest.
          if (document) ahead.start();
          return document;
        },
        set(text, document) {
          known.set(text, document);
          if (documents.get(text) === document) evaluations.set(document.object.value, undefined);
        },
      },
      recentEvaluations: {
        ...partOf<JsonObject, RecentEvaluation>(evaluations, ({ size }) => size),
        accepts: (value) => evaluations.has(value),
      },
    };
  }

  /** A run can change any verdict, and one that ends as `stale` has found a preview to be old. */
  forget(): void {
    for (const asker of this.memories.keys()) this.drop(asker);
  }

  private begin(asker: string): Memory {
    const memory = new Memory();
    memory.expiry = setTimeout(() => this.drop(asker), LIFETIME_MS).unref();
    this.memories.set(asker, memory);
    return memory;
  }

  private drop(asker: string): void {
    const memory = this.memories.get(asker);
    if (!memory) return;
    this.memories.delete(asker);
    this.size -= memory.size;
    clearTimeout(memory.expiry);
    // A preview that is under way still refers to them.
    const { answers, lists, documents, evaluations } = memory;
    for (const part of [answers, lists, documents, evaluations]) part.clear();
  }

  /** Whether a memory may grow by this much. The oldest of the others give way. */
  private makeRoom(asker: string, memory: Memory, size: number): boolean {
    if (this.memories.get(asker) !== memory || memory.size + size > MAX_SIZE) return false;
    memory.size += size;
    this.size += size;
    for (const other of this.memories.keys()) {
      if (this.size <= MAX_SIZE) break;
      if (other !== asker) this.drop(other);
    }
    return true;
  }
}

interface Answers {
  get(key: string): string | undefined;
  set(key: string, answer: string): void;
}

/** A refusal is never remembered, so whatever ends one shows at once. */
function remembering(client: PreviewClient, answers: Answers): PreviewClient {
  const { dryRun } = client;
  async function recalled(request: unknown[], ask: () => Promise<WriteResult>) {
    const key = createHash('sha256').update(stringifyJson(request)).digest('base64');
    const known = answers.get(key);
    if (known) return parseJson(known) as unknown as WriteResult;
    const answer = await ask();
    answers.set(key, stringifyJson(answer));
    return answer;
  }
  const apply: Writer['apply'] = (target, body, options) => {
    const ask = () => dryRun.apply(target, body, options);
    const { apiVersion, kind } = target.resource;
    const { fieldManager, force, subresource } = options;
    const isPinned = stringAt(body, 'metadata', 'resourceVersion') !== undefined;
    return isPinned && kind !== 'Secret'
      ? recalled(['apply', apiVersion, kind, fieldManager, force, subresource, body], ask)
      : ask();
  };
  // Consequences try a Pod of each workload that changes.
  const create: Writer['create'] = (collection, body, options) => {
    const ask = () => dryRun.create(collection, body, options);
    return collection.resource.apiVersion === 'v1' && collection.resource.kind === 'Pod'
      ? recalled(['create', collection.namespace, options.fieldManager, body], ask)
      : ask();
  };
  return { ...client, dryRun: { ...dryRun, apply, create } };
}
