#include <trellis/corpus/formats/json/json_tools.hpp>

#include <trellis/corpus/formats/cells.hpp>

#include <algorithm>

namespace trellis {
namespace {

Review review_of_prodigy(const Json& object) {
  Review review{.tool = Review::Tool::prodigy};
  if (has_member(object, "answer", "reject") || has_member(object, "answer", "ignore")) {
    review.status = Review::Status::refused;
  } else if ((object.contains("_view_id") && !object.contains("answer")) ||
             has_member(object, "_view_id", "choice") ||
             has_member(object, "_view_id", "classification")) {
    // In those views the answer is about something else, and any spans are a model's.
    review.status = Review::Status::unvisited;
  }
  if (object.contains("_input_hash")) review.task = object["_input_hash"].dump();
  // The view "ner" asks whether one span is right. With no span, it asks whether there is none.
  const JsonMember spans = find_member(object, {"spans"}, &Json::is_array);
  review.is_partial =
      spans && !spans.value->empty() &&
      (has_member(object, "_view_id", "ner") || has_member(object, "_is_binary", true));
  return review;
}

/// JSON-MIN and CSV have a record for each annotation, and one with no annotator if there is none.
Review review_of_flat_task(const Json& object) {
  Review review{.tool = Review::Tool::label_studio};
  if (object["annotation_id"].is_null() || has_member(object, "annotation_id", "")) {
    review.status = Review::Status::unvisited;
  }
  if (has_member(object, "was_cancelled", true)) review.status = Review::Status::refused;
  if (object.contains("id")) review.task = object["id"].dump();
  review.is_ground_truth = has_member(object, "ground_truth", true);
  return review;
}

bool is_submitted(const Json& annotation) {
  const JsonMember reviews = find_member(annotation, {"reviews"}, &Json::is_array);
  const bool is_rejected =
      has_member(annotation, "last_action", "rejected") ||
      (!annotation.contains("last_action") && reviews && !reviews.value->empty() &&
       has_member(reviews.value->back(), "accepted", false));
  return find_member(annotation, {"result"}, &Json::is_array) && !is_rejected &&
         !has_member(annotation, "was_cancelled", true) && !has_member(annotation, "skipped", true);
}

}  // namespace

Review review_of(const Json& object) {
  if (object.contains("_input_hash") || has_member(object, "answer", "accept") ||
      has_member(object, "answer", "reject") || has_member(object, "answer", "ignore")) {
    return review_of_prodigy(object);
  }
  if (object.contains("annotation_id") && object.contains("annotator")) {
    return review_of_flat_task(object);
  }
  if (is_label_studio_task(object)) return {.tool = Review::Tool::label_studio};
  const JsonMember relations = find_member(object, {"relations"}, &Json::is_array);
  const bool is_doccano = object.contains("Comments") || object.contains("annotation_approver") ||
                          (object.contains("id") && (object.contains("label") || relations));
  return {.tool = is_doccano ? Review::Tool::doccano : Review::Tool::other,
          .has_relations = relations && !relations.value->empty()};
}

bool is_label_studio_task(const Json& object) {
  const JsonMember spans = find_member(object, span_names(), &Json::is_array);
  if (spans && !spans.value->empty()) return spans.value->front().contains("result");
  return static_cast<bool>(find_member(object, {"data"}, &Json::is_object));
}

const Json* choose_annotation(const Json& task, Review& review) {
  const JsonMember annotations = find_member(task, {"annotations", "completions"}, &Json::is_array);
  if (!annotations || annotations.value->empty()) {
    review.status = Review::Status::unvisited;
    return nullptr;
  }
  const Json* results = nullptr;
  review.annotations = 0;
  for (const Json& annotation : *annotations.value) {
    if (!is_submitted(annotation)) continue;
    ++review.annotations;
    const bool is_truth = has_member(annotation, "ground_truth", true);
    if (results != nullptr && (!is_truth || review.is_ground_truth)) continue;
    results = find_member(annotation, {"result"}, &Json::is_array).value;
    review.is_ground_truth = is_truth;
  }
  if (results == nullptr) review.status = Review::Status::refused;
  return results;
}

std::string other_members(const Json& object, const Record& record) {
  // These point at spans or tokens, which are written anew; or a writer has them itself.
  const JsonKeys stale{"text",        "label",       "tokens", "relations",
                       "annotations", "predictions", "drafts", "completions"};
  Json kept = Json::object();
  const JsonMember data = find_member(object, {"data"}, &Json::is_object);
  for (const Json* source : {&object, data.value}) {
    if (source == nullptr) continue;
    for (const auto& [key, value] : source->get_ref<const Json::object_t&>()) {
      const bool is_used =
          key == record.word_key || key == record.label_key || &value == data.value;
      const bool is_per_token = !record.words.empty() && value.is_array();
      if (!is_used && !is_per_token && std::ranges::count(stale, key) == 0)
        kept.emplace(key, value);
    }
  }
  const std::string text = kept.dump();
  return kept.empty() ? "" : text.substr(1, text.size() - 2) + ",";
}

}  // namespace trellis
