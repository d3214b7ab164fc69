/** Said by the agent and by doctor of real outputs that nothing watches over. */
export const UNSUPERVISED =
  'Nothing supervises this agent: if it is killed or hangs, nothing starts it again, and its rules stop. ' +
  'Run it as the hercules-edge service (docs/reference/installation.md).'
