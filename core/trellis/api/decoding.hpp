#pragma once

#include <trellis/base/options.hpp>
#include <trellis/model/tagger.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace trellis {

/// How a user wants labels chosen. An operation that takes only some of these options declares
/// them with OptionSet::some_of().
struct Decoding {
  const Catalog* catalog = &full_catalog();  ///< The decoders on offer.
  std::string decoder;
  std::optional<int> beam;
  bool constraints = true;
  std::vector<std::string> rules;
  std::vector<std::pair<int, std::string>> pins;
  bool confidence = false;

  void declare(OptionSet& options);
  /// Throws if the options conflict, or if a pin's label is not among `labels`.
  TagOptions resolve(const LabelSet& labels, bool is_nbest = false) const;
};

/// The label that the user named in `option`. Throws if there is none.
int find_label(const LabelSet& labels, std::string_view name, std::string_view option);

/// Deals pins, whose tokens are numbered through a whole text, to its sentences.
class TextPins {
 public:
  explicit TextPins(std::vector<Pin> pins) : pins_(std::move(pins)) {}

  /// Replaces `pins` with those of the next sentence.
  void take(std::size_t tokens, std::vector<Pin>& pins);
  /// Throws if a pin lies past the end of the text.
  void finish() const;

 private:
  std::vector<Pin> pins_;  // In rising order of tokens.
  std::size_t next_ = 0;
  int first_token_ = 0;
};

}  // namespace trellis
