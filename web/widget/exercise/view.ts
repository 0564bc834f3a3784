import { define } from "../base/define.ts";
import { View } from "../parts/view.ts";

@define("trellis-exercise")
export default class ExerciseView extends View {}
