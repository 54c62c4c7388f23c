import { describeManager } from '@fieldwork/fields';
import { Tooltip } from '@mantine/core';
import classes from './ManagerChip.module.css';
import { managerStyle } from './managerColor.ts';

interface Props {
  manager: string;
  /** Shown after the name: it is all that tells an autoscaler from the other controllers. */
  subresource?: string;
  /** Leaves out the tooltip, where the explanation already stands beside the chip. */
  plain?: boolean;
}

export function ManagerChip({ manager, subresource, plain }: Props) {
  const chip = (
    <span className={classes['chip']} style={managerStyle(manager)} data-manager={manager}>
      <span className={classes['name']}>{manager || '(no name)'}</span>
      {subresource && <span className={classes['subresource']}>/{subresource}</span>}
    </span>
  );
  if (plain) return chip;
  const { title, explanation } = describeManager({ manager, subresource });
  return (
    <Tooltip label={`${title}. ${explanation}`} multiline maw={320} openDelay={300} withArrow>
      {chip}
    </Tooltip>
  );
}
