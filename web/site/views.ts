// The views besides Tag. Each is downloaded when it is first shown, by the page or by the element.

/** A view takes the address's fragment, and fires `trellis-state` with the new one on each change. */
export interface View extends HTMLElement {
  state: string;
  readonly: boolean;
}

const views = new Map<string, () => Promise<{ default: new () => View }>>([]);

/** The view that a state's `view` names; undefined if it names none of these. */
export async function createView(name: string): Promise<View | undefined> {
  const module = await views.get(name)?.();
  return module && new module.default();
}
