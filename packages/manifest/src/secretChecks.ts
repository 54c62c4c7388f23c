/** Reports where YAML reads a Secret differently from how it was typed, quoting no key or value. */
import { decodeBase64 } from '@fieldwork/json';
import { error, insertion, warning, type Finding, type Fix, type Report } from './finding.ts';
import type { FoundObject } from './objects.ts';
import { isPlaceholder } from './placeholders.ts';
import { resolvePlain } from './scalars.ts';
import { SECRET_KEY } from './secretNodes.ts';
import { lineEnd } from './source.ts';
import { resolve, type Entry, type Node, type ScalarNode } from './tree.ts';
import { flatEntries, keyOf, nodeAt, toValue } from './values.ts';

const VALUE_TAG = /^!!(?:str|binary)$/;
const COMMENT_FOLLOWS = /[^\S\r\n]+#/y;
/** A fault is marked to the end of its line, but in JSON the whole Secret may be one line. */
const LONGEST_MARKED = 500;
/** Longer than a typed password, and shorter than most random keys in base64. */
const LONGEST_TYPED = 28;

export function checkSecret(text: string, root: Node, object: FoundObject, report: Report): void {
  if (object.apiVersion !== 'v1' || object.kind !== 'Secret') return;
  const secret = resolve(nodeAt(root, object.path) ?? root);
  if (secret.type !== 'map') return;
  const fields = flatEntries(secret);
  for (const field of fields) {
    const [name, section] = [keyOf(field), resolve(field.value)];
    // The API server would quote such a key in its refusal.
    if (!/^[a-zA-Z_]+$/.test(name)) report(misplacedValue(field));
    if ((name !== 'data' && name !== 'stringData') || section.type !== 'map') continue;
    const canRename = !fields.some((other) => keyOf(other) === 'stringData');
    const entries = flatEntries(section);
    for (const entry of entries) {
      const node = resolve(entry.value);
      // A bad key with a text value is reported later, by its step. With any other value, the error
      // would quote the key, which may hold part of a secret.
      const isText = typeof toValue(node) === 'string';
      if (!isText && !SECRET_KEY.test(keyOf(entry))) report(misplacedValue(entry));
      else if (node.type === 'scalar') {
        const finding =
          missingValue(text, entry, node) ??
          (name === 'stringData'
            ? cutAtComment(text, node)
            : notEncoded(node, canRename ? () => renaming(field, entries, entry) : undefined));
        if (finding) report(finding);
      }
    }
  }
}

function misplacedValue({ key, value }: Entry): Finding {
  const message =
    'A Secret cannot have this key, which may hold part of a value. Write "key: value", with a space after the colon.';
  const { start, end } = key ?? value;
  return error('invalid-key', message, { start, end });
}

function missingValue(text: string, entry: Entry, node: ScalarNode): Finding | undefined {
  const end = () => lineEnd(text.slice(0, entry.slot + LONGEST_MARKED), entry.start);
  const fault = (message: string) =>
    error('missing-value', message, { start: entry.start, end: end() });
  const takenAs = (mark: string, what: string) =>
    fault(
      `YAML reads text that starts with ${mark} as ${what}, and leaves it out of the value. Put the value in quotes.`,
    );
  const isNull = node.style === 'plain' && resolvePlain(node.text) === null;
  if (node.tag !== undefined && !VALUE_TAG.test(node.tag)) return takenAs('!', 'a tag');
  if (node.anchor !== undefined && (!node.aliased || isNull)) return takenAs('&', 'an anchor');
  if (node.text === '' && node.style !== 'quoted') {
    return text.slice(entry.slot, end()).trimStart().startsWith('#')
      ? takenAs('#', 'a comment')
      : fault('This key has no value. Type one, or write "" for an empty value.');
  }
  if (!isNull || node.tag !== undefined) return undefined;
  return fault(
    'YAML reads this as no value at all. Put it in quotes, or write "" for an empty value.',
  );
}

/** A comment has a space after its #, so without one this is more likely the rest of the value. */
function cutAtComment(text: string, node: ScalarNode): Finding | undefined {
  COMMENT_FOLLOWS.lastIndex = node.end;
  if (node.style !== 'plain' || isPlaceholder(node.text) || !COMMENT_FOLLOWS.test(text))
    return undefined;
  const rest = text.slice(node.end, lineEnd(text, node.end)).trimEnd();
  const span = { start: node.body, end: node.end + rest.length };
  const message =
    'The value ends before the #, which starts a comment. Put the value in quotes, with or without the rest.';
  const splices = [insertion(span.start, "'"), insertion(span.end, "'")];
  const canQuote = !text.slice(span.start, span.end).includes("'");
  const fix = canQuote ? { title: 'Make the rest part of the value', splices } : undefined;
  return (/^\s+#\s/.test(rest) ? warning : error)('cut-value', message, span, fix);
}

/** A password of 8, 12 or 16 letters and digits is valid base64, of bytes that nobody meant. */
function notEncoded(node: ScalarNode, fix?: () => Fix | undefined): Finding | undefined {
  if (node.text.length > LONGEST_TYPED || !/^[a-zA-Z\d]+$/.test(node.text)) return undefined;
  if (!decodeBase64(node.text).includes('\uFFFD')) return undefined;
  const message =
    'Under data this is read as base64, and gives bytes that are not text. If it is the value itself, put it under stringData.';
  return warning('not-encoded', message, { start: node.body, end: node.end }, fix?.());
}

/** The fix that renames `data` to `stringData`, offered only if no other key holds base64. */
function renaming({ key }: Entry, entries: Entry[], typed: Entry): Fix | undefined {
  const isAlone = entries.every((entry) => {
    const node = resolve(entry.value);
    return entry === typed || (node.type === 'scalar' && isPlaceholder(node.text));
  });
  if (!key || !isAlone) return undefined;
  const isQuoted = key.type === 'scalar' && key.style === 'quoted';
  const splices = [
    { start: key.start, end: key.end, text: isQuoted ? '"stringData"' : 'stringData' },
  ];
  return { title: 'Change data to stringData', splices };
}
