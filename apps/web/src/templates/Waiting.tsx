import type { Template } from '@fieldwork/manifest/template';
import { Button, Group } from '@mantine/core';
import { IconForms } from '@tabler/icons-react';
import { Callout, Placeholder, useTarget } from '../shell/index.ts';
import type { FormProblem } from './answers.ts';
import { focusField } from './ParameterForm.tsx';

interface Props {
  template: Template;
  problems: FormProblem[];
}

/** A way to each field that holds the plan up. */
function FieldButtons({ template, problems, justify }: Props & { justify: 'center' | 'end' }) {
  return (
    <Group gap={6} justify={justify}>
      {template.parameters.map(({ name, title }) => {
        const problem = problems.find(({ parameter }) => parameter === name);
        return (
          problem && (
            <Button
              key={name}
              size="compact-xs"
              variant="default"
              onClick={() => focusField(problem)}
            >
              {problem.missing ? 'Fill in' : 'Correct'} “{title}”
            </Button>
          )
        );
      })}
    </Group>
  );
}

/** In place of a plan. Without problems, the template's conditions have left every object out. */
export function Unfilled(props: Props) {
  const { cluster } = useTarget();
  return (
    <Placeholder
      icon={IconForms}
      title={
        props.problems.length > 0
          ? 'Fill in the form to see the plan'
          : 'These values make no objects'
      }
      actions={<FieldButtons {...props} justify="center" />}
    >
      As you type, each object gets a dry run on <b>{cluster.name}</b>. Nothing is written until you
      apply.
    </Placeholder>
  );
}

/** Above a plan that the form has moved on from. */
export function Outdated(props: Props) {
  return (
    <Callout tone="quiet" actions={<FieldButtons {...props} justify="end" />}>
      The plan is waiting for the form.
    </Callout>
  );
}
