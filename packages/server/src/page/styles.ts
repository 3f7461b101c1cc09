import { STYLESHEET } from '@skillyard/web/stylesheet';
import conflicts from './styles/conflicts.css?raw';
import frame from './styles/frame.css?raw';
import messages from './styles/messages.css?raw';
import components from './styles/parts.css?raw';
import skills from './styles/skills.css?raw';

export const STYLES = [STYLESHEET, frame, messages, skills, components, conflicts].join('');
