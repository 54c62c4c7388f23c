import {
  asPatch,
  editManifest,
  printYaml,
  readManifest,
  type KnownDocument,
  type KnownDocuments,
  withholdSecrets,
  type Diagnostic,
  type Location,
  type ManifestChange,
  type ManifestObject,
} from '@fieldwork/manifest';
import { checkObject } from '@fieldwork/manifest/schema';
import { expose } from 'comlink';
import type { Analysis, Cursor } from '../types.ts';
import { clusterCatalog, withDefinitions, type Catalog } from './catalog.ts';
import { complete } from './complete.ts';
import { explain } from './explain.ts';
import { skeleton, type NewObject } from './skeleton.ts';

const MAX_HINTS = 1000;

/** What the page can ask of the worker. All but `read` use the CRDs of the text last read. */
class Service {
  readonly #clusters = new Map<string, Catalog>();
  #objects: ManifestObject[] = [];
  #isPatch = false;
  #documents = new Map<string, KnownDocument>();

  /** An edit leaves most documents as they were. Those that the next text lacks are forgotten. */
  #documentsOfLastText(): KnownDocuments {
    const last = this.#documents;
    const next = (this.#documents = new Map<string, KnownDocument>());
    return {
      get(key) {
        const document = last.get(key);
        if (document) next.set(key, document);
        return document;
      },
      set: (key, document) => next.set(key, document),
    };
  }

  read(text: string, isPatch = false): Omit<Analysis, 'text' | 'hints'> {
    const manifest = readManifest([{ text }], { known: this.#documentsOfLastText() });
    const { objects, diagnostics } = isPatch ? asPatch(manifest) : manifest;
    [this.#objects, this.#isPatch] = [objects, isPatch];
    const documents = objects.map(({ apiVersion, kind, name, namespace, location }) => {
      return { apiVersion, kind, name, namespace, location };
    });
    const readable = diagnostics.every(({ severity }) => severity !== 'error');
    return { documents, diagnostics, readable };
  }

  async check(cluster: string): Promise<Diagnostic[]> {
    const objects = this.#objects;
    const catalog = this.#catalog(cluster);
    const schemas = await Promise.all(objects.map((o) => catalog.schema(o.apiVersion, o.kind)));
    const hints: Diagnostic[] = [];
    for (const [index, object] of objects.entries()) {
      if (objects !== this.#objects || hints.length >= MAX_HINTS) break;
      const schema = schemas[index];
      if (schema) hints.push(...checkObject(object, schema, { patch: this.#isPatch }).map(asHint));
    }
    return hints;
  }

  complete(cluster: string, cursor: Cursor) {
    return complete(cursor, this.#catalog(cluster));
  }

  explain(cluster: string, cursor: Cursor) {
    return explain(cursor, this.#catalog(cluster));
  }

  kinds(cluster: string) {
    return this.#catalog(cluster).kinds();
  }

  async skeleton(cluster: string, wanted: NewObject): Promise<string> {
    return skeleton(wanted, await this.#catalog(cluster).schema(wanted.apiVersion, wanted.kind));
  }

  /** Edits that make these changes to the object at a location, unless its layout rules that out. */
  editObject(text: string, { line, column }: Location, changes: ManifestChange[]) {
    const file = { text };
    const object = readManifest([file]).objects.find(
      ({ location }) => location.line === line && location.column === column,
    );
    return object && editManifest(file, object, changes);
  }

  /** Each object of a text, with a text of its own. */
  objectsIn(text: string) {
    return readManifest([{ text }]).objects.map(({ apiVersion, kind, namespace, name, value }) => ({
      ref: { apiVersion, kind, namespace, name },
      text: printYaml(value),
    }));
  }

  withholdSecrets(text: string): string | undefined {
    return withholdSecrets(text);
  }

  #catalog(cluster: string) {
    const catalog = this.#clusters.get(cluster) ?? clusterCatalog(cluster);
    this.#clusters.set(cluster, catalog);
    return withDefinitions(catalog, this.#objects);
  }
}

/** A schema's findings are never errors, because the live object may have what the text lacks. */
function asHint(found: Diagnostic): Diagnostic {
  if (found.code !== 'missing-field') return { ...found, severity: 'warning' };
  const message = `${found.message} It can be left out if the live object has it from another manager.`;
  return { ...found, severity: 'info', message };
}

export type Analyser = Service;

expose(new Service());
