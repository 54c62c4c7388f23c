import { isObject, type Json, type JsonPath } from '@fieldwork/json';
import { error, type Report } from './finding.ts';
import type { FoundObject } from './objects.ts';
import { KEEP_LIVE, LAST_APPLIED, WITHHELD } from './placeholders.ts';
import { resolve, type Node } from './tree.ts';
import { nodeAt } from './values.ts';

/** A placeholder must never be applied, wherever it has ended up. */
export function reportPlaceholders(root: Node, object: FoundObject, report: Report): void {
  const isSecret = object.apiVersion === 'v1' && object.kind === 'Secret';
  const visit = (value: Json, path: JsonPath) => {
    if (Array.isArray(value)) value.forEach((item, index) => visit(item, [...path, index]));
    if (isObject(value)) for (const [key, v] of Object.entries(value)) visit(v, [...path, key]);
    if (typeof value !== 'string' || !value.includes('<fieldwork:')) return;

    const isSection = path.length === 2 && (path[0] === 'data' || path[0] === 'stringData');
    const isCopy = path.length === 3 && path[2] === LAST_APPLIED;
    const isAnnotation = path.length === 3 && path[0] === 'metadata' && path[1] === 'annotations';
    const mayKeep = (isSecret && (isSection || isAnnotation)) || isCopy;
    // In a Secret, text typed beside a placeholder is a slip; elsewhere it may be documentation.
    const found = [WITHHELD, KEEP_LIVE].find((placeholder) =>
      isSecret ? value.includes(placeholder) : value.trim() === placeholder,
    );
    if (!found || (mayKeep && value === KEEP_LIVE)) return;

    const node = resolve(nodeAt(root, [...object.path, ...path]) ?? root);
    const span = { start: node.body, end: node.end };
    if (!mayKeep) {
      const message =
        "This is a placeholder for a withheld value. Type the value in: only a Secret's own data and annotations can keep the cluster's.";
      report(error('withheld-value', message, span));
      return;
    }
    const isPlain = node.type === 'scalar' && node.style === 'plain';
    const splices = [{ ...span, text: isPlain ? KEEP_LIVE : `"${KEEP_LIVE}"` }];
    const message = "This value was withheld. Type it in, or keep the cluster's value.";
    report(error('withheld-value', message, span, { title: "Keep the cluster's value", splices }));
  };
  visit(object.value, []);
}
