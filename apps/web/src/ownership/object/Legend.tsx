import { describeManager, fieldsWithin, summarizeOwners } from '@fieldwork/fields';
import type { Blame, OwnerSummary } from '@fieldwork/fields';
import { ActionIcon, Menu } from '@mantine/core';
import { IconCircleDashed, IconCirclesRelation, IconCube, IconDots } from '@tabler/icons-react';
import { useMemo } from 'react';
import { managerStyle } from '../../managers/index.ts';
import { passes, TRAITS, type Filter } from '../blame/rows.ts';
import { ShareBar, sharesOf } from '../ShareBar.tsx';
import { count } from '../words.ts';
import classes from './object.module.css';

const TRAIT_KEYS = {
  shared: { label: 'Shared', icon: IconCirclesRelation },
  unowned: { label: 'Unowned', icon: IconCircleDashed },
  atomic: { label: 'Atomic', icon: IconCube },
};

interface Props {
  blame: Blame;
  filter: Filter;
  onFilter: (filter: Filter) => void;
  onRetire: ((manager: string) => void) | undefined;
}

export function Legend({ blame, filter, onFilter, onRetire }: Props) {
  const owners = useMemo(() => summarizeOwners(blame.entries), [blame]);
  const units = useMemo(
    () => [...fieldsWithin(blame.root)].filter((field) => (field.atomic ?? field) === field),
    [blame],
  );
  const shares = sharesOf(owners);

  return (
    <section aria-label="Managers" className={classes.legend}>
      <h3 className={classes.heading}>{count(shares.length, 'manager')}</h3>
      {shares.length > 0 && <ShareBar shares={shares} />}
      <div className={classes.traits}>
        {TRAITS.map((trait) => {
          const { label, icon: Icon } = TRAIT_KEYS[trait];
          const isOn = filter.trait === trait;
          return (
            <button
              key={trait}
              type="button"
              aria-pressed={isOn}
              onClick={() => onFilter({ ...filter, trait: isOn ? undefined : trait })}
            >
              <Icon size={13} aria-hidden />
              {label} <b>{units.filter((field) => passes(field, { trait })).length}</b>
            </button>
          );
        })}
      </div>
      <ul className={classes.managers}>
        {shares.map(({ manager, fields }) => {
          const isOn = filter.manager === manager;
          return (
            <li key={manager} style={managerStyle(manager)}>
              <button
                type="button"
                className={classes.manager}
                aria-pressed={isOn}
                onClick={() => onFilter({ ...filter, manager: isOn ? undefined : manager })}
              >
                <span className={classes.managerName}>
                  <b>{manager || '(no name)'}</b> <span>{count(fields, 'field')}</span>
                </span>{' '}
                <Explanations entries={owners.filter((owner) => owner.manager === manager)} />
              </button>
              {onRetire && (
                <Menu position="bottom-end" shadow="md">
                  <Menu.Target>
                    <ActionIcon
                      variant="subtle"
                      color="gray"
                      size={24}
                      aria-label={`Actions for ${manager}`}
                    >
                      <IconDots size={15} aria-hidden />
                    </ActionIcon>
                  </Menu.Target>
                  <Menu.Dropdown>
                    <Menu.Item onClick={() => onRetire(manager)}>Retire this manager…</Menu.Item>
                  </Menu.Dropdown>
                </Menu>
              )}
            </li>
          );
        })}
      </ul>
    </section>
  );
}

/** One name can stand for two writers, such as the autoscaler and the other controllers. */
function Explanations({ entries }: { entries: OwnerSummary[] }) {
  const byTitle = new Map(entries.map(describeManager).map((each) => [each.title, each]));
  const name = entries[0]?.manager;
  return [...byTitle.values()].map(({ title, explanation }) => (
    <span key={title} className={classes.explanation}>
      {title !== name && !explanation.includes(title) && <b>{title}. </b>}
      {explanation}
    </span>
  ));
}
