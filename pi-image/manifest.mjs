// Usage: node manifest.mjs debian|raspios VERSION IMAGE OUT_NAME [URL]
// Raspberry Pi Imager 2 offers its Wi-Fi, user and SSH settings only for an image that a manifest describes.
import { createHash } from 'node:crypto'
import { createReadStream, statSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { pathToFileURL } from 'node:url'

/** Imager's tags. It counts a Zero 2 W as a Pi 3, and a 400 as a Pi 4. */
const BASES = {
  debian: { name: 'Debian 13', boards: { 'pi4-64bit': '4 or 400', 'pi3-64bit': '3' } },
  raspios: {
    name: 'Raspberry Pi OS Lite',
    boards: { 'pi5-64bit': '5', 'pi4-64bit': '4 or 400', 'pi3-64bit': '3 or Zero 2 W' },
  },
}

async function sha256(path) {
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(path)) hash.update(chunk)
  return hash.digest('hex')
}

const [kind, version, image, name, site] = process.argv.slice(2)
const base = BASES[kind]
const download = `${name}.img.xz`

const manifest = {
  imager: {
    devices: Object.entries(base.boards).map(([tag, models]) => ({
      name: `Raspberry Pi ${models}`,
      description: '',
      tags: [tag],
      matching_type: 'exclusive',
    })),
  },
  os_list: [
    {
      name: `Hercules Edge ${version}`,
      description: `An agent for sensors and outputs, on ${base.name} (64-bit)`,
      icon: '',
      url: site ? `${site.replace(/\/$/, '')}/${basename(download)}` : pathToFileURL(download).href,
      extract_size: statSync(image).size,
      extract_sha256: await sha256(image),
      image_download_size: statSync(download).size,
      image_download_sha256: await sha256(download),
      release_date: new Date().toISOString().slice(0, 10),
      init_format: 'systemd',
      devices: Object.keys(base.boards),
    },
  ],
}
writeFileSync(`${name}.rpi-imager-manifest`, `${JSON.stringify(manifest, null, 2)}\n`)
