import { render } from 'preact'
import { App } from './frame/app.tsx'
import { applySettings } from './state/settings.ts'
import './styles/index.css'

applySettings()
document.body.replaceChildren()
render(<App />, document.body)
