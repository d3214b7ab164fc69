// npm runs this on the machine that installs the package, since a tarball cannot hold a keeper for every machine.
import { buildKeeper } from './build-keeper.mjs'

try {
  buildKeeper()
} catch (error) {
  // A hub or a client needs no keeper, and an agent with outputs raises an alert for as long as it has none.
  console.error(`The keeper was not compiled (${error.message}). See docs/reference/outputs.md#the-keeper.`)
}
