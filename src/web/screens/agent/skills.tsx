import type { VNode } from 'preact'
import { useContext, useState } from 'preact/hooks'
import { call, url } from '../../api/client.ts'
import { useAction } from '../../api/use-action.ts'
import { useResource } from '../../api/use-resource.ts'
import type { SkillTest, SkillView } from '../../api/views.ts'
import { Badge } from '../../components/badge.tsx'
import { Confirm } from '../../components/confirm.tsx'
import { Empty } from '../../components/empty.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { Problem } from '../../components/problem.tsx'
import { Section } from '../../components/section.tsx'
import { AboutContext } from '../../state/about.ts'
import { useTexts } from '../../texts/index.ts'

const TRIGGERS_SHOWN = 2

export function SkillsScreen(): VNode {
  const t = useTexts()
  const packages = useResource<{ skills: SkillView[] }>('/api/skills', ['skills'])
  const about = useContext(AboutContext)
  const builtIn = about?.role === 'agent' ? about.builtInSkills : []
  return (
    <>
      <Section title={t.skills.packages}>
        <Loaded from={packages}>
          {({ skills }) =>
            skills.length === 0 ? (
              <Empty icon="skills" title={t.skills.none} hint={t.skills.noneHint}>
                <code class="block">hercules-edge skills new first</code>
              </Empty>
            ) : (
              <ul class="grid wide">
                {skills.map(skill => (
                  <SkillCard key={skill.name} skill={skill} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Section>
      {builtIn.length > 0 && (
        <Section title={t.skills.builtIn}>
          <ul class="card rows">
            {builtIn.map(({ name, triggers }) => (
              <li key={name} class="beside">
                <h3>{name}</h3>
                <Triggers of={triggers} />
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  )
}

/** Shows the triggers that begin in the reader's alphabet, if any. A device's name may be in either. */
function Triggers({ of }: { of: readonly string[] }): VNode {
  const t = useTexts()
  const foreign = t.language === 'ru' ? /^\p{sc=Latin}/u : /^\p{sc=Cyrillic}/u
  const readable = of.filter(trigger => !foreign.test(trigger))
  return (
    <div class="badges">
      {(readable.length > 0 ? readable : of).slice(0, TRIGGERS_SHOWN).map(trigger => (
        <q key={trigger}>{trigger}</q>
      ))}
    </div>
  )
}

function SkillCard({ skill }: { skill: SkillView }): VNode {
  const t = useTexts()
  const action = useAction('skills')
  const [tests, setTests] = useState<readonly SkillTest[]>()
  const path = url`/api/skills/${skill.name}`
  const failed = tests?.filter(({ passed }) => !passed) ?? []
  const test = async (): Promise<void> => {
    setTests(undefined)
    setTests((await call<{ tests: SkillTest[] }>('POST', `${path}/test`)).tests)
  }
  return (
    <li class="card stack">
      <div class="badges">
        <h3 class="grow">{skill.name}</h3>
        {!skill.inForce && <Badge tone="bad">{t.skills.notInForce}</Badge>}
        {skill.switchesOutputs && <Badge tone="warn">{t.skills.switches}</Badge>}
        {skill.version !== undefined && <Badge>{t.skills.version(skill.version)}</Badge>}
      </div>
      {skill.description && <p class="prose">{skill.description}</p>}
      <Triggers of={skill.triggers ?? []} />
      {skill.problem && <p class="note bad prose">{skill.problem}</p>}
      {tests && (
        <p class={`note prose ${failed.length > 0 ? 'bad' : 'good'}`} role="status">
          {[
            t.skills.passed(tests.length - failed.length, tests.length),
            ...failed.map(({ say, problem = '' }) => `${say}: ${problem}`),
          ].join('\n')}
        </p>
      )}
      <Problem failure={action.failure} />
      <div class="buttons last">
        <button type="button" aria-busy={action.busy} onClick={() => action.run(test)}>
          {t.skills.test}
        </button>
        <Confirm
          label={t.skills.remove}
          confirmation={t.skills.confirm}
          onConfirm={() => action.run(() => call('DELETE', path))}
        />
      </div>
    </li>
  )
}
