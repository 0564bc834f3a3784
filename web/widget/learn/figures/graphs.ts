// How some trained models are put together, as each reports of itself.
import { css, html } from "lit";

import { wordsOf } from "../../base/format.ts";
import { type Anatomy, anatomyOf, anatomyStyles, factorGraph } from "../../compare/anatomy.ts";
import { loadModel } from "../../models/models.ts";
import type { Lesson } from "../lesson.ts";

const styles = css`
  ${anatomyStyles}
  .graph .pair {
    fill: var(--transition);
  }
  .graph rect.solid {
    fill: var(--emission);
  }
  .abreast {
    justify-content: space-evenly;
  }
  .abreast b {
    display: block;
    text-align: center;
  }
`;

const lesson: Lesson<Anatomy[]> = {
  defaults: {},
  styles,
  compute: ({ models = "" }) =>
    Promise.all(
      wordsOf(models).map(async (model) => {
        const tagger = await loadModel(model);
        return anatomyOf(tagger.info, await tagger.inspect({ top: 1 }));
      }),
    ),
  draw(anatomies, { state }) {
    const names = state.names?.split(" | ") ?? [];
    return html`<trellis-figure name="factor-graphs">
      <div class="abreast">
        ${anatomies.map((one, at) => html`<div><b>${names[at]}</b>${factorGraph(one)}</div>`)}
      </div>
    </trellis-figure>`;
  },
};

export default lesson;
