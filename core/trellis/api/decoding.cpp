#include <trellis/api/decoding.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>

#include <algorithm>
#include <charconv>

namespace trellis {

void Decoding::declare(OptionSet& options) {
  Option& named = options.text("decoder", decoder, "NAME",
                               "The decoder, if not viterbi (or with a rule, dual)");
  named.type = Option::Type::choice;
  for (const auto& entry : catalog->decoders) named.choices.push_back(entry.name);
  options.number("beam", beam, 1, limits::beam_width,
                 "The beam's width, if not 4. It implies the decoder beam");
  options.flag("constraints", constraints, "Allow label sequences that the scheme forbids");
  options
      .texts("rule", rules, "RULE",
             "at-least:N:LABEL or at-most:N:LABEL in each sentence, or same-type for a repeated "
             "word; hard, unless @PENALTY follows")
      .key = "rules";
  const auto add_pin = [this](const Option::Value& value) {
    int token = -1;
    const char* end = value.key.data() + value.key.size();
    if (std::from_chars(value.key.data(), end, token).ptr != end || token < 0) {
      throw Error(fmt::format("{} is not the number of a token", quote(value.key)));
    }
    pins.emplace(std::ranges::upper_bound(pins, token, {}, &std::pair<int, std::string>::first),
                 token, value.text);
  };
  options.add({.name = "pin",
               .count = Option::Count::pairs,
               .help = "Hold a token, counted from 0, to a label",
               .argument = "TOKEN=LABEL",
               .key = "pins",
               .store = add_pin});
  options.flag("confidence", confidence, "Give the probability of each label and span");
}

TagOptions Decoding::resolve(const LabelSet& labels, bool is_nbest) const {
  TagOptions options{.scoring = {.constraints = constraints}, .confidence = confidence};
  if (!rules.empty()) options.decoder.name = "dual";
  if (beam) options.decoder = {"beam", *beam};
  if (!decoder.empty()) options.decoder.name = catalog->decoder(decoder).name;
  if (beam && options.decoder.name != "beam") {
    throw Error(fmt::format("--beam is for the beam decoder, not for {}", quote(decoder)));
  }
  for (const auto& [token, label] : pins) {
    options.scoring.pins.push_back({token, find_label(labels, label, "--pin")});
  }
  if (!is_nbest || (options.decoder.name == "viterbi" && rules.empty())) return options;
  throw Error("--nbest lists the model's best paths exactly, and takes no rule or other decoder");
}

int find_label(const LabelSet& labels, std::string_view name, std::string_view option) {
  const int label = labels.find(name);
  if (label != LabelSet::missing) return label;
  throw Error(fmt::format("{}: the model has no label {}", option, quote(name)));
}

void TextPins::take(std::size_t tokens, std::vector<Pin>& pins) {
  const int end = first_token_ + static_cast<int>(tokens);
  pins.clear();
  for (; next_ < pins_.size() && pins_[next_].token < end; ++next_) {
    pins.push_back({pins_[next_].token - first_token_, pins_[next_].label});
  }
  first_token_ = end;
}

void TextPins::finish() const {
  if (next_ == pins_.size()) return;
  throw Error(fmt::format("cannot pin token {}: there are {}", pins_[next_].token, first_token_));
}

}  // namespace trellis
