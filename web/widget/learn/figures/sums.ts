// The forward and backward tables of the small HMM, as By hand shows them.
import { css } from "lit";

import type { Decoded } from "../../hand/decoders.ts";
import { sumsPanel, sumsStyles } from "../../hand/sums.ts";
import type { Lesson } from "../lesson.ts";
import { analyseHmm, foldedHmmEditor, hmmStyles, smallHmm } from "../small-hmm.ts";

const styles = css`
  ${hmmStyles} ${sumsStyles}
  trellis-heat-map:nth-child(1) {
    --heat: color-mix(in srgb, var(--past) 38%, var(--paper));
  }
  trellis-heat-map:nth-child(2) {
    --heat: color-mix(in srgb, var(--future) 38%, var(--paper));
  }
  trellis-heat-map:nth-child(3) {
    --heat: color-mix(in srgb, var(--ink) 25%, var(--paper));
  }
`;

const lesson: Lesson<Decoded> = {
  defaults: smallHmm,
  drawingOnly: ["sum"],
  styles,
  compute: (state) => analyseHmm(state),
  controls: foldedHmmEditor,
  draw: (decoded, { state, change }) =>
    sumsPanel({
      ...decoded,
      cell: state.sum,
      choose: (sum) => change({ sum }),
      isForwardOnly: state.tables === "forward",
    }),
};

export default lesson;
