export { ManagerChip } from './ManagerChip.tsx';
export { managerColor, managerStyle } from './managerColor.ts';
