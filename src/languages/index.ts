/**
 * The languages beyond English and Russian, whose texts stand beside the code. Each is a folder here, named by
 * its code, that exports a `Translation`, and one line below that exports it under that code.
 */
export type { Translation } from './translation.ts'
