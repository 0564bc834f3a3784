#pragma once

#include <trellis/api/text_batch.hpp>

#include <memory>
#include <vector>

#include "bindings.hpp"

namespace trellis::python {

/// A model as Python holds it. Any number of threads may use it at once, since each call borrows
/// scratch memory of its own. Every member needs the GIL, which also guards the idle batches.
class Engine {
 public:
  /// Gives a batch back when a call ends.
  struct GiveBack {
    Engine* engine = nullptr;
    void operator()(TextBatch* batch) const { engine->idle_.emplace_back(batch); }
  };
  using Loan = std::unique_ptr<TextBatch, GiveBack>;

  explicit Engine(std::shared_ptr<const Model> model);
  Engine(const Engine&) = delete;
  Engine(Engine&&) = default;
  Engine& operator=(const Engine&) = delete;
  Engine& operator=(Engine&&) = default;
  ~Engine() = default;

  const std::shared_ptr<const Model>& model() const { return model_; }
  Loan borrow();

  /// Every result shares these strings.
  nb::handle label(int index) const { return labels_[index]; }
  nb::handle type(int index) const { return types_[index]; }

 private:
  std::shared_ptr<const Model> model_;
  std::vector<std::unique_ptr<TextBatch>> idle_;
  std::vector<nb::object> labels_;
  std::vector<nb::object> types_;
};

/// A call's options for choosing labels, and for cutting raw text.
struct TagCall {
  /// `names` are those of the options for choosing labels that the call takes. `others` are its
  /// own.
  TagCall(const Model& model, const nb::dict& keywords,
          std::initializer_list<std::string_view> names, OptionSet others = {});

  Decoding decoding;
  TextOptions text;
};

/// Adds one sentence to a batch that has been started: a text that has just one, a list of words or
/// an Example. Returns the str that its offsets count in.
nb::object add_one_sentence(TextBatch& batch, nb::handle given, nb::handle function,
                            TextOptions options);

}  // namespace trellis::python
