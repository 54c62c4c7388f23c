import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import common from '../ownership.module.css';
import classes from './object.module.css';

interface Props {
  trail: { title: string; href?: string }[];
  name: string;
  apiVersion: string;
  status: ReactNode;
  children: ReactNode;
}

export function ObjectBar({ trail, name, apiVersion, status, children }: Props) {
  return (
    <div className={common.bar}>
      <nav aria-label="Breadcrumb" className={classes.trail}>
        {trail.map(({ title, href }, index) => (
          <Fragment key={index}>
            {href ? <Link href={href}>{title}</Link> : <span>{title}</span>}
            <span aria-hidden>/</span>
          </Fragment>
        ))}
        <h2>{name}</h2>
      </nav>
      <code className={classes.version}>{apiVersion}</code>
      <output className={classes.status}>{status}</output>
      {children}
    </div>
  );
}
