import { append, isObject, type Json, type JsonObject } from '@fieldwork/json';
import { canonicalSegment, type FieldPath } from './path.ts';

/** An immutable set of field paths, kept as the tree that `fieldsV1` spells out. */
export class FieldSet {
  static readonly empty = new FieldSet(false, new Map());
  /** Most of a set's nodes are leaves, and they share this one. */
  private static readonly leaf = new FieldSet(true, new Map());

  /** Whether the path that leads here is in the set, as opposed to only paths below it. */
  readonly isMember: boolean;
  /** No child is empty. */
  readonly children: ReadonlyMap<string, FieldSet>;

  private constructor(isMember: boolean, children: ReadonlyMap<string, FieldSet>) {
    this.isMember = isMember;
    this.children = children;
  }

  private static node(isMember: boolean, children: ReadonlyMap<string, FieldSet>): FieldSet {
    if (children.size > 0) return new FieldSet(isMember, children);
    return isMember ? FieldSet.leaf : FieldSet.empty;
  }

  static of(paths: Iterable<FieldPath>): FieldSet {
    return FieldSet.ofTails([...paths], 0);
  }

  /** Of paths that agree in their first `depth` segments, the set of what follows those. */
  private static ofTails(paths: FieldPath[], depth: number): FieldSet {
    if (paths.length === 1 && paths[0]?.length === depth) return FieldSet.leaf;
    const groups = new Map<string, FieldPath[]>();
    let isMember = false;
    for (const path of paths) {
      const step = path[depth];
      if (step === undefined) isMember = true;
      else append(groups, step, path);
    }
    const children = new Map<string, FieldSet>();
    for (const [step, group] of groups) children.set(step, FieldSet.ofTails(group, depth + 1));
    return FieldSet.node(isMember, children);
  }

  /** The union of many sets in one pass, where repeated `union` would copy the result for each. */
  static unionOf(sets: readonly FieldSet[]): FieldSet {
    const filled = sets.filter(({ isEmpty }) => !isEmpty);
    const [first = FieldSet.empty] = filled;
    if (filled.every((set) => set === first)) return first;
    const children = new Map<string, FieldSet>();
    const differing = new Map<string, FieldSet[]>();
    for (const each of filled) {
      for (const [step, set] of each.children) {
        const known = children.get(step);
        if (!known) children.set(step, set);
        else if (known === set) continue;
        else if (differing.has(step)) append(differing, step, set);
        else differing.set(step, [known, set]);
      }
    }
    for (const [step, below] of differing) children.set(step, FieldSet.unionOf(below));
    return FieldSet.node(
      filled.some(({ isMember }) => isMember),
      children,
    );
  }

  static fromFieldsV1(fields: Json | undefined): FieldSet {
    return new FieldSet(false, FieldSet.read(fields).children);
  }

  private static read(fields: Json | undefined): FieldSet {
    if (!isObject(fields)) return FieldSet.leaf;
    let children: Map<string, FieldSet> | undefined;
    for (const segment of Object.keys(fields)) {
      if (segment === '.') continue;
      children ??= new Map();
      children.set(canonicalSegment(segment), FieldSet.read(fields[segment]));
    }
    return children ? new FieldSet('.' in fields, children) : FieldSet.leaf;
  }

  toFieldsV1(): JsonObject {
    const entries = [...this.children].map(([k, v]): [string, Json] => [k, v.toFieldsV1()]);
    if (this.isMember && entries.length > 0) entries.unshift(['.', {}]);
    return Object.fromEntries(entries);
  }

  get isEmpty(): boolean {
    return !this.isMember && this.children.size === 0;
  }

  /** The part of the set at and below `path`, relative to it. */
  at(path: FieldPath): FieldSet {
    return path.reduce<FieldSet>((set, step) => set.children.get(step) ?? FieldSet.empty, this);
  }

  has(path: FieldPath): boolean {
    return this.at(path).isMember;
  }

  /** Whether the set has `path` or one of its ancestors. */
  covers(path: FieldPath): boolean {
    if (this.isMember) return true;
    let { children } = this;
    for (const step of path) {
      const set = children.get(step);
      if (!set || set.isMember) return set !== undefined;
      children = set.children;
    }
    return false;
  }

  /** Whether the set has this field, part of it, or an atomic value that it is part of. */
  touches(path: FieldPath): boolean {
    const [head, ...tail] = path;
    if (head === undefined) return !this.isEmpty;
    if (this.children.size === 0) return this.isMember;
    return this.children.get(head)?.touches(tail) ?? false;
  }

  /** Parents before their children. */
  paths(prefix: FieldPath = []): FieldPath[] {
    const found: FieldPath[] = [];
    const visit = ({ isMember, children }: FieldSet, path: FieldPath) => {
      if (isMember) found.push(path);
      for (const [step, set] of children) visit(set, [...path, step]);
    };
    visit(this, prefix);
    return found;
  }

  /** The members that have none below them, which are the fields that hold values. */
  leaves(): FieldPath[] {
    const found: FieldPath[] = [];
    const visit = ({ isMember, children }: FieldSet, path: FieldPath) => {
      if (isMember && children.size === 0) found.push(path);
      for (const [step, set] of children) visit(set, [...path, step]);
    };
    visit(this, []);
    return found;
  }

  /** The members that lie below no other member. */
  roots(prefix: FieldPath = []): FieldPath[] {
    if (this.isMember) return [prefix];
    return [...this.children].flatMap(([step, set]) => set.roots([...prefix, step]));
  }

  union(other: FieldSet): FieldSet {
    return FieldSet.unionOf([this, other]);
  }

  difference(other: FieldSet): FieldSet {
    if (other.isEmpty) return this;
    if (other === this) return FieldSet.empty;
    const children = new Map<string, FieldSet>();
    for (const [step, set] of this.children) {
      const rest = set.difference(other.children.get(step) ?? FieldSet.empty);
      if (!rest.isEmpty) children.set(step, rest);
    }
    return FieldSet.node(this.isMember && !other.isMember, children);
  }

  intersection(other: FieldSet): FieldSet {
    return this.difference(this.difference(other));
  }

  filter(keep: (path: FieldPath) => boolean): FieldSet {
    const visit = (set: FieldSet, path: FieldPath): FieldSet => {
      const isMember = set.isMember && keep(path);
      if (set.children.size === 0) return FieldSet.node(isMember, set.children);
      const children = new Map<string, FieldSet>();
      for (const [step, below] of set.children) {
        const kept = visit(below, [...path, step]);
        if (!kept.isEmpty) children.set(step, kept);
      }
      return FieldSet.node(isMember, children);
    };
    return visit(this, []);
  }

  equals(other: FieldSet): boolean {
    if (other === this) return true;
    if (this.isMember !== other.isMember || this.children.size !== other.children.size)
      return false;
    for (const [step, set] of this.children) {
      if (!set.equals(other.children.get(step) ?? FieldSet.empty)) return false;
    }
    return true;
  }
}
