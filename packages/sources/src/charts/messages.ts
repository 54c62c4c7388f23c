/** Turns what helm wrote to its standard error into diagnostics that quote no value. */
import { HIDDEN } from '@fieldwork/fields';
import { child, type Json, type JsonPath } from '@fieldwork/json';
import { fenceFault, type Diagnostic } from '@fieldwork/manifest';
import { failure, fault, placeIn, RenderError } from '../errors.ts';
import { textOf, type File } from '../files.ts';
import { keyOf } from '../values/assignments.ts';
import type { GivenValues } from '../values/given.ts';
import { aboutValue } from './values.ts';

const LONGEST = 2000;
const MOST_FAULTS = 50;

const SCHEMA_FAILED = /^values don't meet the specifications of the schema.*\n/;
/** A template's place starts with the chart's name. Helm lists the outermost template first. */
const PLACE = /[^\s/("]+\/((?:charts\/[^\s/]+\/)*templates\/[^\n:"]+):(\d+)(?::(\d+))?\)?:?/g;
const BAD_OUTPUT =
  /^YAML parse error on [^/]+\/(.+?): (?:error converting YAML to JSON: yaml: )?(?:line (\d+): )?/;
const BAD_FILE = /cannot load ((?:Chart|values|requirements)\.(?:yaml|lock)): (?:.*?line (\d+): )?/;

export interface Context {
  chartName: string;
  files: File[];
  given: GivenValues;
  /** Hides values, and this render's own paths and address. */
  scrub: (text: string) => string;
}

function pathIn(values: Json, steps: string[]): JsonPath {
  let node: Json | undefined = values;
  return steps.map((written) => {
    const step = Array.isArray(node) ? Number(written) : written;
    node = child(node, step);
    return step;
  });
}

function schemaFaults(report: string, { chartName, given, scrub }: Context): Diagnostic[] {
  let subchart: string[] = [];
  return report.split('\n').flatMap((line) => {
    const heading = /^(\S+):$/.exec(line)?.[1];
    if (heading) subchart = heading === chartName ? [] : [heading];
    // Helm wrote "- a.b: …" until 3.18, and writes "- at '/a/b': …" since.
    const [, pointer, dotted, reason] = /^\s*- (?:at '(.*?)'|(\S+)): (.*)/.exec(line) ?? [];
    // These only head the lines that say what is wrong.
    if (!reason || /^(?:'allOf'|validation) failed$/.test(reason)) return [];
    const steps =
      pointer
        ?.split('/')
        .slice(1)
        .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~')) ??
      (dotted === '(root)' ? [] : (dotted?.split('.') ?? []));
    const path = pathIn(given.values, [...subchart, ...steps]);
    // Helm shortens and escapes the value that it quotes here, so scrubbing could miss it.
    const why = reason.replace(/^'.*' (?=does not match pattern|is not valid)/, 'It ');
    const message = `${keyOf(path) || 'The values'}: ${scrub(why)}`;
    return aboutValue(given, path, { severity: 'error', code: 'invalid-value', message });
  });
}

function templateFault(text: string, { files, scrub }: Context): Diagnostic {
  // Helm quotes a whole object that it cannot read, with any passwords that the chart has made.
  const say = (message: string) =>
    scrub(message.replace(/(?:\{"|\bmap\[).*/s, HIDDEN))
      .replaceAll(/\s+/g, ' ')
      .trim()
      .slice(0, LONGEST);
  const after = (match: RegExpExecArray) => text.slice(match.index + match[0].length);

  const output = BAD_OUTPUT.exec(text);
  if (output) {
    const [, file = '', line] = output;
    const where = line ? `Line ${line} of what this template gives` : 'What this template gives';
    const message = `${where} is not a valid manifest: ${say(after(output))}`;
    return fault('template-output', message, placeIn(file, Number(line ?? 1)));
  }
  const loading = !text.includes('subchart') && BAD_FILE.exec(text);
  if (loading) {
    const file = files.find(({ name }) => name === loading[1]);
    const fence = file && fenceFault({ name: file.name, text: textOf(file) });
    if (fence) return fence;
    return fault('syntax', say(after(loading)), placeIn(loading[1] ?? '', Number(loading[2] ?? 1)));
  }
  const place = [...text.matchAll(PLACE)].at(-1);
  if (place) {
    const [, file = '', line, column] = place;
    const message = say(after(place).replace(/^\s*executing "[^"]*" at /, ''));
    // Go counts columns from 0.
    return fault('template', message, placeIn(file, Number(line), Number(column ?? 0) + 1));
  }
  const isMetadata = /chart\.metadata|kubeVersion|in Chart\.yaml/.test(text);
  return fault('helm', say(text), isMetadata ? placeIn('Chart.yaml') : undefined);
}

export function helmFailure(stderr: string, context: Context): RenderError {
  if (/invalid argument "server" for "--dry-run"|unknown flag: --reset-then/.test(stderr)) {
    return new RenderError('program-missing', 'This helm is too old. Install 3.14 or later.');
  }
  const text = (/^Error: (.*)/ms.exec(stderr)?.[1] ?? stderr)
    .replace(/^(?:UPGRADE|INSTALLATION) FAILED: /, '')
    .replace(/\s*Use --debug flag to render out invalid YAML\s*$/, '');
  const ofSchema = SCHEMA_FAILED.test(text) ? schemaFaults(text, context) : [];
  const faults = ofSchema.length > 0 ? ofSchema : [templateFault(text, context)];
  return failure('The chart', faults.slice(0, MOST_FAULTS));
}

/** Where a value was not used because its default has another type. Helm adds the value, in brackets. */
export function helmWarnings(stderr: string): Diagnostic[] {
  const matches = stderr.matchAll(
    /warning: (?:cannot overwrite table with non table|destination) for ([^\s"]+)/g,
  );
  const keys = new Set(Array.from(matches, ([, key = '']) => key.replace(/^[^.]*\./, '')));
  return [...keys].slice(0, MOST_FAULTS).map((key) => ({
    severity: 'warning',
    code: 'value-type',
    message: `${key} is given as a map where the chart has none, or the other way round.`,
  }));
}
