import type { Choice, FieldRef, PlanRequest, Resolution } from '@fieldwork/api';
import { canonicalSegment, formatPath, pathId, type FieldPath } from '@fieldwork/fields';
import type { Diagnostic } from '@fieldwork/manifest';
import { StepFailure } from '../describe/failure.ts';

export function refersTo(reference: FieldRef, path: FieldPath): boolean {
  if (typeof reference !== 'string')
    return pathId(reference.map(canonicalSegment)) === pathId(path);
  return formatPath(path) === (reference.startsWith('.') ? reference : `.${reference}`);
}

export const printRef = (reference: FieldRef): string =>
  typeof reference === 'string' ? reference : formatPath(reference);

/** The person's answers to conflicts. A field is taken only if an answer names it, or forces all. */
export class Choices {
  private readonly choices: Choice[];
  private readonly force: boolean;
  private readonly used = new Set<Choice>();

  constructor({
    choices = [],
    forceConflicts = false,
  }: Pick<PlanRequest, 'choices' | 'forceConflicts'>) {
    this.choices = choices;
    this.force = forceConflicts;
  }

  /** `rivals` are all of the object's contested fields, since two of them can print alike. */
  resolve(step: string, path: FieldPath, rivals: FieldPath[]): Resolution | undefined {
    return this.stated(step, path, rivals) ?? (this.force ? 'take' : undefined);
  }

  /** The answer that names this field, whether or not all others are forced. */
  stated(step: string, path: FieldPath, rivals: FieldPath[]): Resolution | undefined {
    const matching = this.choices.filter(
      (c) => (c.object ?? step) === step && refersTo(c.path, path),
    );
    for (const choice of matching) this.used.add(choice);
    const specific = matching.filter(({ object }) => object !== undefined);
    const [choice, ...others] = specific.length > 0 ? specific : matching;
    if (!choice) return undefined;

    if (others.some(({ resolution }) => resolution !== choice.resolution)) {
      throw new StepFailure(
        'invalid-choice',
        `There are contradictory choices for ${formatPath(path)}.`,
      );
    }
    if (rivals.filter((rival) => refersTo(choice.path, rival)).length > 1) {
      const message = `${printRef(choice.path)} names more than one contested field. Settle them on the page, or give the path as segments.`;
      throw new StepFailure('invalid-choice', message);
    }
    return choice.resolution;
  }

  unused(): Diagnostic[] {
    return this.choices
      .filter((choice) => !this.used.has(choice))
      .map(({ path, resolution, object }) => ({
        severity: 'warning',
        code: 'unused-choice',
        message: `The choice to ${resolution} ${printRef(path)} has no effect: ${object ?? 'no object'} has ${object ? 'no' : 'a'} conflict there.`,
      }));
  }
}
