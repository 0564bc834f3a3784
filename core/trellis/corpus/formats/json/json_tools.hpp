#pragma once

#include <trellis/corpus/formats/json/json_members.hpp>
#include <trellis/corpus/formats/records/record.hpp>

// What doccano, Label Studio and Prodigy say in a record about its own standing.
namespace trellis {

/// Which tool wrote the record, and whether it is done. For a whole Label Studio task, use
/// choose_annotation() too.
Review review_of(const Json& object);

/// Whether it is a task in Label Studio's full JSON, with its text under "data".
bool is_label_studio_task(const Json& object);

/// The results of the annotation that counts: the ground truth, or else the first that was neither
/// skipped nor rejected. Null if there is none. Updates `review`.
const Json* choose_annotation(const Json& task, Review& review);

/// The record's id and metadata, for Source::members: all but what `record` was read from.
std::string other_members(const Json& object, const Record& record);

}  // namespace trellis
