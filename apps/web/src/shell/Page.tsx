import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import classes from './page.module.css';

interface PageProps {
  trail?: { title: string; href: string }[];
  title: string;
  status?: ReactNode;
  actions?: ReactNode;
  /** Between the heading and the card. */
  tools?: ReactNode;
  /** Beside the card. */
  aside?: ReactNode;
  isAsideWide?: boolean;
  /** Below the card. */
  footer?: ReactNode;
  children: ReactNode;
}

/** A heading over one card, which fills the window and scrolls by itself. */
export function Page({
  trail = [],
  title,
  status,
  actions,
  tools,
  aside,
  isAsideWide,
  footer,
  children,
}: PageProps) {
  return (
    <div className={classes.page}>
      <div className={classes.heading}>
        {trail.length > 0 && (
          <nav aria-label="Breadcrumb" className={classes.trail}>
            {trail.map((step) => (
              <Fragment key={step.href}>
                <Link href={step.href}>{step.title}</Link>
                <span aria-hidden>/</span>
              </Fragment>
            ))}
          </nav>
        )}
        <h2>{title}</h2>
        {status}
        <div className={classes.actions}>{actions}</div>
      </div>
      {tools}
      <div className={classes.body}>
        <div className={classes.card}>{children}</div>
        {aside && (
          <aside className={classes.aside} data-wide={isAsideWide} aria-label="About">
            {aside}
          </aside>
        )}
      </div>
      {footer}
    </div>
  );
}

/** Labelled facts for a page's side; those with nothing to say are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className={classes.facts}>
      {Object.entries(facts).map(
        ([label, value]) =>
          !!value && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
