/** Decides which values helm gets, and how it is to combine them with the release's last ones. */
import { isEqual, objectAt, runInSlices, valueAt, withEdits } from '@fieldwork/json';
import type { JsonObject, JsonPath } from '@fieldwork/json';
import { printYamlInSteps, type Diagnostic } from '@fieldwork/manifest';
import { failure } from '../errors.ts';
import { keyOf } from '../values/assignments.ts';
import { fixedValuesOf, overruledIn, withFixed } from '../values/fixed.ts';
import type { GivenValues } from '../values/given.ts';
import { holdsPlaceholder, restored } from '../values/restore.ts';
import { merged } from '../values/tree.ts';
import { secretPathsIn } from '../values/withhold.ts';

export interface Reuse {
  reuseValues?: boolean;
  resetValues?: boolean;
  resetThenReuseValues?: boolean;
}

/** From this size on, a template prints a float as 1e+06. */
const LONG_NUMBER = 1e6;

const NOTHING_WITHHELD =
  'is withheld, but the release has no value to put in its place. Type it in.';

const pointerOf = (path: JsonPath) =>
  path.map((step) => `/${`${step}`.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');

export function aboutValue(
  given: GivenValues,
  path: JsonPath,
  { severity, code, message }: Diagnostic,
): Diagnostic {
  const location = given.locate(path);
  return { severity, code, message, pointer: pointerOf(path), ...(location && { location }) };
}

/** The values that the release has once Helm's rules of reuse have been followed. */
export function withReused(values: JsonObject, reuse: Reuse, present?: JsonObject): JsonObject {
  const reuses = reuse.reuseValues || reuse.resetThenReuseValues || isEqual(values, {});
  return reuses && !reuse.resetValues ? merged(objectAt(present, 'config') ?? {}, values) : values;
}

function reuseFlags({ resetValues, reuseValues, resetThenReuseValues }: Reuse): string[] {
  if (resetValues) return ['--reset-values'];
  if (reuseValues) return ['--reuse-values'];
  return resetThenReuseValues ? ['--reset-then-reuse-values'] : [];
}

export interface FinalValues {
  values: JsonObject;
  flags: string[];
  warnings: Diagnostic[];
}

interface Background {
  fixed: JsonObject;
  /** The record that Helm reuses values from. */
  present?: JsonObject;
  /** The one that is reopened, and so gives the withheld values. After a failed upgrade, that is another. */
  latest?: JsonObject;
}

export async function settleValues(
  given: GivenValues,
  reuse: Reuse,
  { fixed, present, latest = present }: Background,
): Promise<FinalValues> {
  const isFixing = !isEqual(fixed, {});
  const had = merged(objectAt(latest, 'chart', 'values') ?? {}, objectAt(latest, 'config') ?? {});
  // Helm's own reuse would come after the fixing, and bring back a value that is fixed as null or {}.
  const own = isFixing ? withFixed(withReused(given.values, reuse, present), fixed) : given.values;
  const { values, missing } = restored(own, had);
  if (missing.length > 0) {
    const faults = missing.slice(0, 100).map((path) => {
      const message = `${keyOf(path)} ${NOTHING_WITHHELD}`;
      return aboutValue(given, path, { severity: 'error', code: 'withheld-value', message });
    });
    throw failure('The chart', faults);
  }
  const overruled = overruledIn(given.values, fixed)
    .filter(({ path }) => !holdsPlaceholder(valueAt(given.values, path) ?? null))
    .map(({ path }) => {
      const message = `${keyOf(path)} is fixed by the catalogue, so the value given is not used.`;
      return aboutValue(given, path, { severity: 'warning', code: 'fixed-value', message });
    });
  const fixedPaths = fixedValuesOf(fixed).map(({ path }) => `${pointerOf(path)}/`);
  const integers = given.integers.filter(
    ({ path, value }) =>
      valueAt(values, path) === value &&
      !fixedPaths.some((each) => `${pointerOf(path)}/`.startsWith(each)),
  );
  const asIntegers = await integerFlags(values, integers);
  return {
    values: asIntegers.values,
    flags: [...(isFixing ? ['--reset-values'] : reuseFlags(reuse)), ...asIntegers.flags],
    warnings: [...given.warnings, ...overruled],
  };
}

/**
 * Only --set gives a template an integer, so whole numbers are the one thing that is repeated on the
 * command line. A credential is not: it stays a float, or becomes text where that would print otherwise.
 */
async function integerFlags(values: JsonObject, integers: GivenValues['integers']) {
  const secret = new Set(integers.length > 0 ? (await secretPathsIn(values)).map(pointerOf) : []);
  const flags = integers
    .filter(({ path }) => !secret.has(pointerOf(path)))
    .map(({ path, value }) => `--set=${keyOf(path)}=${value}`);
  const asText = integers
    .filter(
      ({ path, value }) => secret.has(pointerOf(path)) && Math.abs(Number(value)) >= LONG_NUMBER,
    )
    .map(({ path, value }) => ({ path, value: `${value}` }));
  return { values: withEdits(values, asText), flags };
}

/** For helm's standard input, which no other process can read. */
export const valuesText = ({ values }: FinalValues) => runInSlices(printYamlInSteps(values));
