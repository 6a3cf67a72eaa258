export { registerAuthoring as registerProblems } from './authoring/register';
