#include <doctest/doctest.h>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

namespace {

std::string studio_result(std::string_view type) {
  return fmt::format(
      R"("result": [{{"from_name": "{0}", "value": {{"start": 0, "end": 3, "text": "Ana", "labels": ["{0}"]}}}}])",
      type);
}

std::string doccano_export(int labelled, int empty) {
  std::string text;
  for (int id = 0; id < labelled + empty; ++id) {
    text += fmt::format(R"({{"id": {}, "text": "Ana ran", "label": [{}], "Comments": []}})"
                        "\n",
                        id, id < labelled ? R"([0, 3, "PER"])" : "");
  }
  return text;
}

}  // namespace

TEST_CASE("Label Studio: the ground truth counts, or else the first annotation that stands") {
  const auto task = [](std::string_view first, std::string_view second) {
    return fmt::format(
        R"([{{"data": {{"text": "Ana ran"}}, "annotations": [{{{}{}}}, {{{}{}}}]}}])", first,
        studio_result("ORG"), second, studio_result("PER"));
  };
  CHECK(outline(task("", R"("ground_truth": true,)")) == "Ana/B-PER ran/O");
  CHECK(outline(task(R"("was_cancelled": true,)", "")) == "Ana/B-PER ran/O");
  CHECK(outline(task(R"("reviews": [{"accepted": false}],)", "")) == "Ana/B-PER ran/O");
  CHECK(outline(task("", "")) == "Ana/B-ORG ran/O");
  check_says(notices_of(task("", "")), {"several annotations"});
}

TEST_CASE("Label Studio: predictions are not gold") {
  const std::string predicted = fmt::format(
      R"({{"data": {{"text": "Ana sat"}}, "predictions": [{{{}}}]}})", studio_result("PER"));
  const std::string both =
      fmt::format(R"([{}, {{"data": {{"text": "Ana ran"}}, "annotations": [{{{}}}]}}])", predicted,
                  studio_result("PER"));
  CHECK(outline(both) == "Ana/B-PER ran/O");
  CHECK(outline(both, {.needs_labels = false}) == "Ana/B-PER ran/O");
  check_says(notices_of(both), {"no one has annotated them: 1"});
  check_says(outline(predicted), {"predictions are not gold"});
  CHECK(outline(both, {.remembered = Layout{}, .needs_labels = false}) == "Ana sat | Ana ran");
}

TEST_CASE("Label Studio: a taxonomy gives the type") {
  CHECK(outline(R"([{"data": {"text": "Ana ran"}, "annotations": [{"result":
      [{"type": "taxonomy", "value": {"start": 0, "end": 3, "taxonomy": [["Agent", "Person"]]}}]}]}])") ==
        "Ana/B-Person ran/O");
}

TEST_CASE("Label Studio: JSON-MIN gives each task once, and only if it was annotated") {
  const std::string text = R"([
      {"text": "Ana ran", "id": 1, "ner": [{"start": 0, "end": 3, "labels": ["PER"]}], "annotator": 1, "annotation_id": 1},
      {"text": "Ana ran", "id": 1, "ner": [{"start": 0, "end": 3, "labels": ["ORG"]}], "annotator": 2, "annotation_id": 2},
      {"text": "Bo left", "id": 2, "annotator": "", "annotation_id": null},
      {"text": "It rains", "id": 3, "annotator": 1, "annotation_id": 3}])";
  CHECK(outline(text) == "Ana/B-PER ran/O | It/O rains/O");
  check_says(notices_of(text), {"f:4:", "no one has annotated", "f:2:", "several annotations"});
}

TEST_CASE("doccano: records without spans are counted, and a long tail of them is left out") {
  CHECK(corpus_from(doccano_export(1, 2)).sentences.size() == 3);
  check_says(notices_of(doccano_export(1, 2)), {"f:2:", "2 of 3 records", "Export only approved"});
  CHECK(corpus_from(doccano_export(10, 20)).sentences.size() == 10);
  check_says(notices_of(doccano_export(10, 20)), {"f:11:", "unvisited", ": 20"});
  CHECK(corpus_from(doccano_export(10, 20), {.keeps_empty = true}).sentences.size() == 30);
  // Where most records have nothing to mark, such a tail is no surprise.
  CHECK(corpus_from(doccano_export(0, 50) + doccano_export(1, 20)).sentences.size() == 71);
}

TEST_CASE("where both units fit, offsets count what the tool counts") {
  CHECK(outline(R"({"id": 1, "text": "😀北京人", "label": [[2, 4, "LOC"]], "Comments": []})") ==
        "😀/O 北/B-LOC 京/I-LOC 人/O");
  CHECK(
      outline(
          R"({"text": "😀北京人", "spans": [{"start": 2, "end": 4, "label": "LOC"}], "answer": "accept"})") ==
      "😀/O 北/O 京/B-LOC 人/I-LOC");
}

TEST_CASE(
    "Prodigy: decisions on one text are merged, and yes-or-no answers leave the rest unknown") {
  const auto decision = [](int start, int end, std::string_view view, std::string_view answer) {
    return fmt::format(
        R"({{"text": "Ana met Bo in Oslo", "spans": [{{"start": {}, "end": {}, "label": "PER"}}], )"
        R"("_input_hash": 1, "_view_id": "{}", "answer": "{}"}})"
        "\n",
        start, end, view, answer);
  };
  const std::string taught = decision(0, 3, "ner", "accept") + decision(14, 18, "ner", "reject") +
                             decision(8, 10, "ner", "accept");
  CHECK(outline(taught) == "Ana/B-PER met/? Bo/B-PER in/? Oslo/?");
  CHECK(corpus_from(taught).has_unknown_labels());
  check_says(outline(decision(0, 3, "choice", "accept")), {"predictions are not gold"});
  const std::string completed = taught + decision(0, 7, "ner_manual", "accept");
  CHECK(outline(completed) == "Ana/B-PER met/I-PER Bo/B-PER in/O Oslo/O");
  CHECK_FALSE(corpus_from(completed).has_unknown_labels());
  check_says(notices_of(completed), {"did not accept them: 1", "merged", "the longer is kept"});
}
