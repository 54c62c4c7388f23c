import type { OwnershipChange, ReleasedField } from '@fieldwork/api';
import type { ReactNode } from 'react';
import { Callout } from '../shell/index.ts';
import classes from './details.module.css';
import { Owners, Value } from './fieldParts.tsx';
import { Limited } from './Limited.tsx';
import { plural } from './words.ts';

interface FieldsProps<T> {
  fields: T[];
  describe?: (field: T) => ReactNode;
}

function Fields<T extends { field: string }>({ fields, describe }: FieldsProps<T>) {
  return (
    <Limited items={fields} first={5}>
      {(each, index) => (
        <div key={index} className={classes.fieldLine}>
          <code className={classes.path}>{each.field}</code>
          {describe?.(each)}
        </div>
      )}
    </Limited>
  );
}

function Group<T extends { field: string }>({
  title,
  ...props
}: FieldsProps<T> & { title: string }) {
  if (props.fields.length === 0) return null;
  return (
    <>
      <dt>{title}</dt>
      <dd>
        <Fields {...props} />
      </dd>
    </>
  );
}

function fateOf({ fate, owners, value }: ReleasedField) {
  switch (fate) {
    case 'deleted':
      return 'deleted';
    case 'kept':
      return (
        <>
          kept by <Owners owners={owners} />
        </>
      );
    case 'default':
      return (
        <>
          reset to its default, <Value value={value} />
        </>
      );
  }
}

/** Other managers' fields that go without the server reporting any conflict. */
export function DestroyedFields({ fields }: { fields: OwnershipChange['destroyed'] }) {
  if (fields.length === 0) return null;
  return (
    <Callout tone="warn" title={`Deletes ${plural(fields.length, 'field')} of other managers`}>
      <Fields fields={fields} describe={({ owners }) => <Owners owners={owners} />} />
    </Callout>
  );
}

export function OwnershipChanges({ ownership }: { ownership: OwnershipChange }) {
  const { gained, shared, taken, released, moved = [] } = ownership;
  if ([gained, shared, taken, released, moved].every(({ length }) => length === 0)) return null;
  const naming = (word: string) => (field: OwnershipChange['taken'][number]) => (
    <>
      {word} <Owners owners={field.owners} />
    </>
  );
  return (
    <div className={classes.card}>
      <div className={classes.cardTitle}>Ownership</div>
      <dl className={classes.ownership}>
        <Group title="Taken" fields={taken} describe={naming('from')} />
        <Group title="Given up" fields={released} describe={fateOf} />
        <Group title="Shared" fields={shared} describe={naming('with')} />
        <Group title="Gained" fields={gained} />
        <Group
          title="Moved"
          fields={moved}
          describe={({ from, to }) => (
            <>
              from <Owners owners={from} /> to <Owners owners={to} />
            </>
          )}
        />
      </dl>
    </div>
  );
}
