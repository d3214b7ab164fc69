export async function main(_: string[]): Promise<number> {
  throw new Error('Not built.')
}
