#include "results.hpp"

#include <trellis/eval/reports.hpp>

#include <array>
#include <cmath>

#include "long_work.hpp"
#include "values.hpp"

namespace trellis::python {
namespace {

/// The package sets these as it is imported, and they are never freed.
struct ResultClasses {
  nb::handle token;
  nb::handle span;
  nb::handle sentence;
  nb::handle text;
  nb::handle sentence_fields;  ///< A tuple of their names.
  /// Until Python 3.14 a tuple is only its items. Since then it has a hash for __new__ to set.
  bool are_tuples_bare = false;
} result_classes;

PyTypeObject* as_type(nb::handle type) { return reinterpret_cast<PyTypeObject*>(type.ptr()); }

nb::object checked(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

/// Makes a named tuple as its own __new__ would, but with no call into Python.
template <std::size_t Count>
nb::object named_tuple(nb::handle type, std::array<nb::object, Count> fields) {
  const bool is_direct = result_classes.are_tuples_bare;
  nb::object made =
      checked(is_direct ? PyType_GenericAlloc(as_type(type), Count) : PyTuple_New(Count));
  for (Py_ssize_t index = 0; nb::object& field : fields) {
    PyTuple_SetItem(made.ptr(), index++, field.release().ptr());
  }
  if (!is_direct) {
    const auto new_tuple = reinterpret_cast<newfunc>(PyType_GetSlot(&PyTuple_Type, Py_tp_new));
    made = checked(new_tuple(as_type(type), nb::make_tuple(made).ptr(), nullptr));
  }
  // It holds only strings and numbers, and so is in no cycle. Left in the garbage collector's
  // lists, the tokens of a corpus would take longer to sweep than they took to tag.
  PyObject_GC_UnTrack(made.ptr());
  return made;
}

/// Makes a Sentence as its own __init__ would.
nb::object new_sentence(const std::array<nb::object, 6>& fields) {
  nb::object made = checked(PyType_GenericAlloc(as_type(result_classes.sentence), 0));
  for (Py_ssize_t index = 0; const nb::object& field : fields) {
    nb::setattr(made, PyTuple_GetItem(result_classes.sentence_fields.ptr(), index++), field);
  }
  return made;
}

/// Making many objects would start the garbage collector again and again, though all are alive.
/// No Python code runs meanwhile, but for a signal's handler, so no other thread can tell.
class CollectorPause {
 public:
  CollectorPause() = default;
  ~CollectorPause() {
    if (was_enabled_) PyGC_Enable();
  }
  CollectorPause(const CollectorPause&) = delete;
  CollectorPause& operator=(const CollectorPause&) = delete;

 private:
  bool was_enabled_ = PyGC_Disable() != 0;
};

nb::object slice_of(nb::handle text, Range range) {
  return checked(PyUnicode_Substring(text.ptr(), static_cast<Py_ssize_t>(range.begin),
                                     static_cast<Py_ssize_t>(range.end)));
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
    return named_tuple<5>(result_classes.token,
                          {slice_of(text, range), nb::int_(range.begin), nb::int_(range.end),
                           nb::borrow(engine.label(tagging.labels[token])),
                           confidence_at(tagging.token_confidences, token)});
  });
  const nb::object spans = list_of(tagging.spans.size(), [&](std::size_t index) {
    const Span& span = tagging.spans[index];
    const Range range{offsets[span.begin].begin, offsets[span.end - 1].end};
    const bool is_match = !tagging.span_is_match.empty() && tagging.span_is_match[index] != 0;
    return named_tuple<6>(result_classes.span,
                          {slice_of(text, range), nb::int_(range.begin), nb::int_(range.end),
                           nb::borrow(engine.type(span.type)),
                           is_match ? nb::none() : confidence_at(tagging.span_confidences, index),
                           nb::bool_(is_match)});
  });
  const Range whole = offsets.empty() ? Range() : Range{offsets.front().begin, offsets.back().end};
  return new_sentence({slice_of(text, whole), nb::int_(whole.begin), nb::int_(whole.end), tokens,
                       spans, nb::float_(tagging.score)});
}

nb::object text_results(const Engine& engine, const nb::tuple& texts, TextBatch& batch) {
  const CollectorPause pause;
  return list_of(texts.size(), [&](std::size_t index) {
    const TextBatch::Text& found = batch.texts()[index];
    const nb::object text = texts[index];
    nb::object result = result_classes.text(list_of(found.sentences.size(), [&](std::size_t at) {
      answer_ctrl_c();
      at += found.sentences.begin;
      return sentence_result(engine, text, batch.sentences()[at], batch.taggings()[at]);
    }));
    if (found.rules) result.attr("solver") = to_str(rule_text(*found.rules));
    return result;
  });
}

void bind_results(nb::module_& module) {
  module.def("set_result_classes", [](nb::object token, nb::object span, nb::object sentence,
                                      nb::object text) {
    const nb::handle tuple(reinterpret_cast<PyObject*>(&PyTuple_Type));
    const auto tuple_size = nb::cast<std::size_t>(tuple.attr("__basicsize__"));
    nb::object fields = sentence.attr("__match_args__");
    result_classes = {token.release(), span.release(),   sentence.release(),
                      text.release(),  fields.release(), tuple_size == sizeof(PyVarObject)};
  });
}

}  // namespace trellis::python
