import type { BundleMember } from '@fieldwork/api';
import { Link } from 'wouter';
import { useObjectHref } from '../ownership/links.ts';
import { Tag } from '../ownership/Tag.tsx';
import { ago } from '../ownership/words.ts';
import { Owners, Value } from '../plan/fieldParts.tsx';
import { Limited } from '../plan/Limited.tsx';
import { objectName } from '../plan/words.ts';
import classes from './bundles.module.css';
import { DRIFTS } from './Drift.tsx';

function DriftedField({ field, wanted, live, owners }: BundleMember['fields'][number]) {
  const time = owners
    .flatMap((owner) => owner.time ?? [])
    .sort()
    .at(-1);
  return (
    <fieldset className={classes.field} aria-label={field}>
      <code>{field}</code>
      <dl>
        <dt>Wanted</dt>
        <dd>
          <Value value={wanted} />
        </dd>
        <dt>Live</dt>
        <dd>
          <Value value={live} />
        </dd>
        <dt>By</dt>
        <dd className={classes.who}>
          {owners.length > 0 ? (
            <Owners owners={owners} />
          ) : (
            'Unknown: the cluster records no owner.'
          )}
          {time && <span title={time}>last wrote {ago(time)}</span>}
        </dd>
      </dl>
    </fieldset>
  );
}

export function Member({ member: { ref, drift, reason, fields } }: { member: BundleMember }) {
  const objectHref = useObjectHref();
  const { label, tone, explanation } = DRIFTS[drift];
  const note = reason ?? explanation;
  return (
    <article className={classes.member} aria-label={objectName(ref)} data-drift={drift}>
      <div className={classes.memberHead}>
        {ref.kind}
        <Link href={objectHref(ref)}>
          {ref.namespace && <span>{ref.namespace}/</span>}
          {ref.name}
        </Link>
        <Tag tone={tone}>{label}</Tag>
      </div>
      {note && <div className={classes.note}>{note}</div>}
      <Limited items={fields} first={10}>
        {(field, index) => <DriftedField key={index} {...field} />}
      </Limited>
    </article>
  );
}
