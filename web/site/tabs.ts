// The page's menu, in two groups: for those who study the subject, and those who build a tagger.
import { manifest } from "../widget/models/manifest.ts";

export interface Tab {
  id: string;
  name: string;
  /** What stands above the view. */
  lead?: string;
}

const study: Tab[] = [
  { id: "learn", name: "Learn" },
  {
    id: "exercise",
    name: "Exercises",
    lead: "Work through a decoder or a score with pencil and paper.",
  },
  {
    id: "hand",
    name: "By hand",
    lead: "Type in the numbers from a blackboard or an exam, and check every step.",
  },
  { id: "compare", name: "Compare", lead: "Several models on one sentence." },
];

const build: Tab[] = [
  {
    id: "tag",
    name: "Tag",
    lead: "Trellis finds names or parts of speech in a text, and shows how it chose. Type or paste your own.",
  },
  {
    id: "label",
    name: "Label",
    lead: "Label your own text, and get a model that learns as you go.",
  },
  { id: "train", name: "Train", lead: "Train a tagger here, in seconds, and read its mistakes." },
  { id: "embed", name: "Embed", lead: "Put any view into a course page or a slide." },
];

// An export lacks the models of the chapters. A one-file export also has no address that another
// page could load it from.
const isOffered = ({ id }: Tab) => !(id === "learn" ? manifest : id === "embed" && manifest?.files);

export const groups = { Study: study.filter(isOffered), Build: build.filter(isOffered) };
export const tabs = [...study, ...build];
