import { render } from 'preact'
import './styles/index.css'

render(<h1>Hercules Edge</h1>, document.body)
