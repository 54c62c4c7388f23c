import { Redirect, Route, Switch } from 'wouter';
import { useTargetHref } from '../shell/index.ts';
import { RequestGate } from './RequestGate.tsx';
import { RequestsScreen } from './RequestsScreen.tsx';

export default function RequestRoutes() {
  const href = useTargetHref();
  return (
    <Switch>
      <Route path="/" component={RequestsScreen} />
      <Route path="/:id">{({ id }) => <RequestGate key={id} id={id} />}</Route>
      <Redirect to={href('/requests')} replace />
    </Switch>
  );
}
