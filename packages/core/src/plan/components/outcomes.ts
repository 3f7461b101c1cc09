import type { Diagnostic } from '../../base/diagnostic.ts';
import type { InactiveReason } from '../../model/api/skills.ts';
import type { Delivery } from '../../model/component.ts';
import type { ComponentItem } from '../../model/item.ts';
import type { DesiredSettings } from '../../model/plan.ts';

/** The delivery outcome of one component of a layer's extensions. */
export interface ComponentOutcome {
  item: ComponentItem;
  inactiveReason?: InactiveReason | undefined;
  /** The ids of the agents that receive the component. */
  agents: string[];
  /**
   * By agent id, why the component is omitted for an agent that the layer uses and that supports
   * its kind.
   */
  omittedReasons: Record<string, string>;
}

/** A file or directory of `COMPONENTS_DIRECTORY` to place at `path`. */
export interface PlacedComponent {
  path: string;
  extension: string;
  relativePath: string;
  isCopy: boolean;
}

/** The desired placements of a layer's components. */
export interface DesiredComponents {
  /** By `formatItemId`. */
  outcomes: ReadonlyMap<string, ComponentOutcome>;
  /** By extension name. */
  deliveries: ReadonlyMap<string, Delivery>;
  placements: PlacedComponent[];
  settings: DesiredSettings[];
  /** The store's real path, used in link targets. */
  realStorePath: string;
  diagnostics: Diagnostic[];
}

export const NO_DESIRED_COMPONENTS: DesiredComponents = {
  outcomes: new Map(),
  deliveries: new Map(),
  placements: [],
  settings: [],
  realStorePath: '',
  diagnostics: [],
};
