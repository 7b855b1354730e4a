export { inputsOf } from './task/prepare-task';
