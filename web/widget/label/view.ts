import { define } from "../base/define.ts";
import { View } from "../parts/view.ts";

@define("trellis-label")
export default class LabelView extends View {}
