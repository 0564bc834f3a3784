#include "results.hpp"

#include <trellis/eval/reports.hpp>

#include <cmath>

#include "values.hpp"

namespace trellis::python {
namespace {

/// The package sets these as it is imported, and they are never freed.
struct ResultClasses {
  nb::handle token;
  nb::handle span;
  nb::handle sentence;
  nb::handle text;
} result_classes;

/// Makes a named tuple as its own __new__ would, but with no call into Python.
template <typename... Fields>
nb::object named_tuple(nb::handle type, const Fields&... fields) {
  static const auto new_tuple = reinterpret_cast<newfunc>(PyType_GetSlot(&PyTuple_Type, Py_tp_new));
  const nb::tuple arguments = nb::make_tuple(nb::make_tuple(fields...));
  PyObject* made = new_tuple(reinterpret_cast<PyTypeObject*>(type.ptr()), arguments.ptr(), nullptr);
  if (made == nullptr) throw nb::python_error();
  // It holds only strings and numbers, and so is in no cycle. Left in the garbage collector's
  // lists, the tokens of a corpus would take longer to sweep than they took to tag.
  PyObject_GC_UnTrack(made);
  return nb::steal(made);
}

nb::object slice_of(nb::handle text, Range range) {
  PyObject* slice = PyUnicode_Substring(text.ptr(), static_cast<Py_ssize_t>(range.begin),
                                        static_cast<Py_ssize_t>(range.end));
  if (slice == nullptr) throw nb::python_error();
  return nb::steal(slice);
}

nb::object confidence_at(const std::vector<float>& confidences, std::size_t index) {
  if (confidences.empty() || std::isnan(confidences[index])) return nb::none();
  return nb::float_(confidences[index]);
}

}  // namespace

nb::object sentence_result(const Engine& engine, nb::handle text, const Sentence& sentence,
                           const Tagging& tagging) {
  const std::vector<Range>& offsets = sentence.offsets;
  const nb::object tokens = list_of(sentence.size(), [&](std::size_t token) {
    const Range range = offsets[token];
    return named_tuple(result_classes.token, slice_of(text, range), range.begin, range.end,
                       engine.label(tagging.labels[token]),
                       confidence_at(tagging.token_confidences, token));
  });
  const nb::object spans = list_of(tagging.spans.size(), [&](std::size_t index) {
    const Span& span = tagging.spans[index];
    const Range range{offsets[span.begin].begin, offsets[span.end - 1].end};
    const bool is_match = !tagging.span_is_match.empty() && tagging.span_is_match[index] != 0;
    return named_tuple(
        result_classes.span, slice_of(text, range), range.begin, range.end, engine.type(span.type),
        is_match ? nb::none() : confidence_at(tagging.span_confidences, index), is_match);
  });
  const Range whole = offsets.empty() ? Range() : Range{offsets.front().begin, offsets.back().end};
  return result_classes.sentence(slice_of(text, whole), whole.begin, whole.end, tokens, spans,
                                 tagging.score);
}

nb::object text_result(const Engine& engine, nb::handle text, TextBatch& batch, std::size_t index) {
  const TextBatch::Text& found = batch.texts()[index];
  const nb::object sentences = list_of(found.sentences.size(), [&](std::size_t at) {
    at += found.sentences.begin;
    return sentence_result(engine, text, batch.sentences()[at], batch.taggings()[at]);
  });
  nb::object result = result_classes.text(sentences);
  if (found.rules) result.attr("solver") = to_str(rule_text(*found.rules));
  return result;
}

void bind_results(nb::module_& module) {
  module.def("set_result_classes", [](nb::object token, nb::object span, nb::object sentence,
                                      nb::object text) {
    result_classes = {token.release(), span.release(), sentence.release(), text.release()};
  });
}

}  // namespace trellis::python
