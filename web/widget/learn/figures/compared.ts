// One of Compare's guided examples, with its rows named as the chapter names them.
import "../../compare/rules.ts";
import "../../figures/rows.ts";

import { html, nothing } from "lit";

import { labelsOf } from "../../base/format.ts";
import type { Changes } from "../../base/state.ts";
import { type Block, blocksOf, compare, type Compared } from "../../compare/comparison.ts";
import { examples } from "../../compare/examples.ts";
import { decodeLanes } from "../../compare/lanes.ts";
import { legend } from "../../compare/legend.ts";
import { toys } from "../../compare/toys.ts";
import { loadModel } from "../../models/models.ts";
import { chosen } from "../../parts/view.ts";
import { type Lesson, type Panel, textBox } from "../lesson.ts";

interface Shown {
  compared: Compared;
  blocks: Block[];
}

/** The rows of models, which follow that of gold if there is one, get these names. */
function renamed({ rows, ...block }: Block, names: readonly string[]): Block {
  const first = rows.length - names.length;
  return {
    ...block,
    rows: rows.map((row, at) => ({ ...row, name: names[at - first] ?? row.name })),
  };
}

/** For a reader who has not yet met F1, which follows accuracy after a dot. */
function withoutF1({ words, rows, scoreHeading }: Block): Block {
  const first = (text: string) => text.replace(/ · .*/, "");
  const cut = rows.map((row) => ({ ...row, score: row.score && first(row.score) }));
  return { words, rows: cut, scoreHeading: first(scoreHeading) };
}

function ruled({ lanes, text }: Compared, { state, change }: Panel) {
  return html`<trellis-rules
    .heading=${false}
    .lane=${lanes[0]!}
    .text=${text}
    .rule=${state.rule}
    .solver=${state.solver}
    @trellis-rule=${({ detail }: CustomEvent<Changes>) => change(detail)}
  ></trellis-rules>`;
}

function rows({ compared, blocks }: Shown) {
  const cells = blocks.flatMap((block) => block.rows).flatMap((row) => row.cells);
  const isJudged = compared.lanes.some(({ evaluation }) => evaluation);
  const outline = `An outlined label ${isJudged ? "is wrong" : "differs from the last row"}.`;
  return html`<trellis-figure name="comparison">
    <div class="stack">
      ${blocks.map(
        (block) =>
          html`<trellis-rows
            .words=${block.words}
            .rows=${block.rows}
            .scoreHeading=${block.scoreHeading}
          ></trellis-rows>`,
      )}
      ${legend(cells.map(({ label }) => label))}
    </div>
    <span slot="controls" class="hint"
      >${cells.some((cell) => cell.differs) ? outline : nothing}</span
    >
  </trellis-figure>`;
}

const lesson: Lesson<Shown> = {
  defaults: {},
  drawingOnly: ["rule", "solver"],
  async compute(state) {
    const example = chosen(examples, state.example);
    const { text = example.text, lanes = example.lanes, names = "" } = state;
    // The example's gold labels hold only for its own text.
    const gold = text === example.text ? labelsOf(state.gold ?? example.gold ?? "") : [];
    const loading = decodeLanes(lanes).map(async (lane) => ({
      ...lane,
      tagger: await (toys.get(lane.model)?.() ?? loadModel(lane.model)),
    }));
    const compared = await compare(await Promise.all(loading), text, gold);
    const blocks = blocksOf(compared, example.showsConfidence ?? false);
    const named = blocks.map((block) => renamed(block, names.split(" | ")));
    return { compared, blocks: state.measure === "accuracy" ? named.map(withoutF1) : named };
  },
  controls(panel) {
    const { text } = chosen(examples, panel.state.example);
    return textBox("Text", "text", { ...panel, state: { text, ...panel.state } });
  },
  draw: (shown, panel) =>
    chosen(examples, panel.state.example).rule ? ruled(shown.compared, panel) : rows(shown),
};

export default lesson;
