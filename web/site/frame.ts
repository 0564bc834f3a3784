// The page for an iframe: the element alone, with its state and its attributes in the fragment.
import { decodeState, encodeState } from "../widget/base/state.ts";
import { TrellisTagger } from "../widget/element.ts";
import { withExportDefaults } from "../widget/models/catalogue.ts";

const tagger = new TrellisTagger();

function followAddress(): void {
  const { panels, theme, readonly, guided, store, ...state } = withExportDefaults(
    decodeState(location.hash),
  );
  Object.assign(tagger, {
    panels,
    store,
    readonly: readonly !== undefined,
    guided: guided !== undefined,
    state: encodeState(state),
  });
  tagger.theme = theme === "dark" || theme === "auto" ? theme : "light";
  // A frame cannot see the scheme of the page around it, which is light unless it is told otherwise.
  const schemes: Record<string, string> = { dark: "dark", auto: "light dark" };
  document.documentElement.style.colorScheme = schemes[theme ?? ""] ?? "light";
}

followAddress();
addEventListener("hashchange", followAddress);
document.querySelector("main")!.append(tagger);
