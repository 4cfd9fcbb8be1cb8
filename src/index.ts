export { GroundwireError } from './core/errors.ts';
