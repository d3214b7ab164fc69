import type { VNode } from 'preact'
import { signOut } from '../api/session.ts'
import { Segmented } from '../components/segmented.tsx'
import { useCell } from '../state/cell.ts'
import { language, theme, THEMES } from '../state/settings.ts'
import { useTexts } from '../texts/index.ts'
import { LANGUAGES } from '../texts/languages.ts'

const LANGUAGE_NAMES = [...LANGUAGES].map(([value, { name }]) => ({ value, text: name }))

export function LanguageChoice(): VNode {
  const t = useTexts()
  return (
    <Segmented
      label={t.settings.language}
      options={LANGUAGE_NAMES}
      value={t.language}
      onChange={it => language.set(it)}
    />
  )
}

export function Settings({ version }: { version: string }): VNode {
  const t = useTexts()
  return (
    <div class="settings">
      <LanguageChoice />
      <Segmented
        label={t.settings.theme}
        options={THEMES.map(value => ({ value, text: t.settings.themes[value] }))}
        value={useCell(theme)}
        onChange={it => theme.set(it)}
      />
      <div class="toolbar">
        <span class="meta">Hercules Edge {version}</span>
        <button type="button" class="quiet" onClick={signOut}>
          {t.settings.signOut}
        </button>
      </div>
    </div>
  )
}
