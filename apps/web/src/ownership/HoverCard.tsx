import type { BlamedField } from '@fieldwork/fields';
import { FieldFacts } from './FieldFacts.tsx';
import classes from './object/object.module.css';

export interface Hover {
  key: string | number;
  fields: BlamedField[];
  /** The card stands at the pointer's `x`, above or below the `box` that it describes. */
  x: number;
  box: { top: number; bottom: number };
}

const WIDTH = 360;

/** One card for a whole view: a tooltip on each of its rows would slow scrolling down. */
export function HoverCard({ hover: { fields, x, box } }: { hover: Hover }) {
  const left = Math.max(8, Math.min(x + 12, innerWidth - WIDTH - 8));
  const side =
    box.bottom < innerHeight * 0.6
      ? { top: box.bottom + 4 }
      : { bottom: innerHeight - box.top + 4 };
  return (
    <div role="tooltip" className={classes.hoverCard} style={{ left, width: WIDTH, ...side }}>
      {fields.map((field) => (
        <FieldFacts key={field.at.length} field={field} />
      ))}
    </div>
  );
}
