export { askForUserName, clientOf, isOn, localUser, type Caller, type Target } from './caller.ts';
export { chooseTeam, teamEnvironment, teamsOf, type GuardRails } from './guardRails.ts';
export { ReadAccess } from './readAccess.ts';
export { ChangeRequests } from './requests/changeRequests.ts';
export type { RequestServices } from './requests/requestPlans.ts';
export { maskNoteAsync, objectsOf } from './requests/notes.ts';
export { RequestStore } from './requests/requestStore.ts';
export { historyFor } from './visibleHistory.ts';
