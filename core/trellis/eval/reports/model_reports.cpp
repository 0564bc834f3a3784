#include <trellis/eval/reports/model_reports.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/json/json_writers.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

namespace trellis {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::vector<std::string> all_label_names(const Model& model) {
  Path all(model.learnt_labels().size());
  std::iota(all.begin(), all.end(), 0);
  return model.labels.names_of(all);
}

std::string joined(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += fmt::format("{}{}", text.empty() ? "" : " ", name);
  return text;
}

std::string card_text(const Model& model, const Inspection& inspection) {
  TextTable table("l");
  table.add_row({"model", model.kind});
  table.add_row({"labels", joined(all_label_names(model))});
  if (model.has_spans()) {
    table.add_row({"scheme", std::string(scheme_names[model.labels.scheme()])});
  }
  table.add_row({"tokenizer", std::string(tokenizer_names[model.text.tokenizer])});
  std::vector<std::string> encoders;
  encoders.reserve(model.encoders.size());
  for (const auto& encoder : model.encoders) encoders.emplace_back(encoder->kind());
  table.add_row({"encoders", joined(encoders)});
  const std::string features =
      inspection.feature_count > 0 ? counted(inspection.feature_count, "feature") + ", " : "";
  table.add_row({"weights", features + (inspection.is_quantized ? "in int8" : "in floats")});
  if (model.temperature != 1) table.add_row({"temperature", fixed_point(model.temperature, 2)});
  for (const auto& [key, value] : model.card.entries) table.add_row({key, value});
  return table.text();
}

// A full matrix of many labels is wider than any terminal, so then each label lists its best.
std::string transitions_text(const Model& model, const Inspection& inspection) {
  constexpr int widest_matrix = 12;
  constexpr std::size_t listed = 5;
  const int labels = model.learnt_labels().size();
  const std::vector<double>& stops = inspection.transitions.back();
  const bool has_ends = std::ranges::any_of(stops, [](double score) { return score != 0; });
  std::vector<std::string> targets = all_label_names(model);
  if (has_ends) targets.emplace_back("(stop)");

  TextTable table(labels <= widest_matrix ? "lr" : "l");
  std::vector<std::string> header = targets;
  header.insert(header.begin(), "");
  if (labels <= widest_matrix) table.add_row(header);
  for (int from = 0; from < (has_ends ? labels + 1 : labels); ++from) {
    std::vector<std::pair<double, std::size_t>> scores;
    for (int to = 0; to < labels; ++to) {
      const bool is_legal =
          from == labels ? model.labels.can_start(to) : model.labels.can_follow(from, to);
      scores.emplace_back(is_legal ? inspection.transitions[from][to] : minus_infinity, to);
    }
    if (has_ends && from < labels) scores.emplace_back(stops[from], labels);
    if (labels > widest_matrix) {
      std::ranges::sort(scores, std::greater{});
      scores.resize(listed);
    }
    std::vector<std::string> row{from < labels ? model.labels.name(from) : "(start)"};
    for (const auto& [score, to] : scores) {
      row.push_back(fmt::format("{}{}", labels > widest_matrix ? targets[to] + ' ' : "",
                                score > minus_infinity ? fixed_point(score, 2) : "-"));
    }
    table.add_row(row);
  }
  return fmt::format(
      "\nTransitions, from each row's label{}:\n{}",
      labels > widest_matrix ? " to its best successors" : " to each column's (- is forbidden)",
      table.text());
}

std::string top_features_text(const Model& model, const Inspection& inspection) {
  if (inspection.feature_count == 0) return "";
  if (inspection.top_features.empty()) {
    return "\nA compressed model has no feature names. `trellis explain` shows those of any "
           "sentence.\n";
  }
  TextTable table("lrl");
  for (int label = 0; label < model.learnt_labels().size(); ++label) {
    std::string name = model.labels.name(label);
    for (const Inspection::Feature& feature : inspection.top_features[label]) {
      table.add_row({std::exchange(name, ""), fixed_point(feature.weight, 3), feature.name});
    }
  }
  return fmt::format("{}{}",
                     model.normalization == Normalization::joint
                         ? "\nLikeliest emissions, as log probabilities:\n"
                         : "\nTop features:\n",
                     table.text());
}

}  // namespace

std::string describe_reason(const Model& model, const Explanation& explanation,
                            const ScorePart& part) {
  if (!part.name.empty()) {
    return part.value == 1 ? part.name
                           : fmt::format("{} x {}", part.name, short_number(part.value));
  }
  if (part.kind != ScorePart::Kind::transition) return std::string(score_part_names[part.kind]);
  const auto step = [&](const Path& path) {
    return fmt::format("{} > {}", model.labels.name(path[part.token - 1]),
                       model.labels.name(path[part.token]));
  };
  return fmt::format("transition {}{}", step(explanation.path),
                     explanation.rival.empty() ? "" : ", not " + step(explanation.rival));
}

std::string inspection_text(const Model& model, const Inspection& inspection) {
  return fmt::format("{}{}{}", card_text(model, inspection),
                     inspection.transitions.empty() ? "" : transitions_text(model, inspection),
                     top_features_text(model, inspection));
}

std::string inspection_json(const Model& model, const Inspection& inspection) {
  OrderedJson json{{"kind", model.kind},
                   {"labels", all_label_names(model)},
                   {"scheme", scheme_names[model.labels.scheme()]},
                   {"tokenizer", tokenizer_names[model.text.tokenizer]},
                   {"card", OrderedJson::object()},
                   {"template", inspection.template_text},
                   {"features", inspection.feature_count},
                   {"temperature", model.temperature},
                   {"quantized", inspection.is_quantized}};
  for (const auto& [key, value] : model.card.entries) json["card"][key] = value;
  if (!inspection.transitions.empty()) {
    const auto ends = inspection.transitions.end() - 2;
    json["transitions"] = std::vector(inspection.transitions.begin(), ends);
    json["start"] = ends[0];
    json["stop"] = ends[1];
  }
  for (std::size_t label = 0; label < inspection.top_features.size(); ++label) {
    OrderedJson& listed = json["top_features"][model.labels.name(static_cast<int>(label))] =
        OrderedJson::array();
    for (const auto& [name, weight] : inspection.top_features[label]) {
      listed.push_back({{"name", name}, {"weight", weight}});
    }
  }
  return json.dump(2) + '\n';
}

std::string explanation_text(const Model& model, const Sentence& sentence,
                             const Explanation& explanation, std::size_t top_count) {
  const int token = explanation.token;
  const std::string& label = model.labels.name(explanation.path[token]);
  const std::string head =
      fmt::format("Token {} {} is {}", token, quote(sentence.words()[token]), printable(label));
  if (!explanation.pattern.empty()) {
    return fmt::format("{}, by the pattern at {}.\n", head, printable(explanation.pattern));
  }
  if (explanation.rival.empty()) return head + ", and no other label is possible there.\n";
  const std::string& rival = model.labels.name(explanation.rival[token]);

  thread_local TextTable table("llr");  // A text has a table for every token.
  table.clear();
  table.add_row({"word", "term", label, rival, "gap"});
  Explanation::Reason rest;
  const auto add = [&](std::string_view word, std::string_view term,
                       const Explanation::Reason& reason) {
    table.add_row({word, term, fixed_point(reason.part.score, 3),
                   fixed_point(reason.rival_score, 3), fixed_point(reason.gap(), 3)});
  };
  for (std::size_t index = 0; index < explanation.reasons.size(); ++index) {
    const Explanation::Reason& reason = explanation.reasons[index];
    if (index < top_count) {
      add(sentence.words()[reason.part.token], describe_reason(model, explanation, reason.part),
          reason);
    } else {
      rest.part.score += reason.part.score;
      rest.rival_score += reason.rival_score;
    }
  }
  if (explanation.reasons.size() > top_count) {
    add("", fmt::format("{} more", explanation.reasons.size() - top_count), rest);
  }
  return fmt::format("{}. The best path that makes it {} scores {} less:\n{}", head,
                     printable(rival), fixed_point(explanation.score - explanation.rival_score, 3),
                     table.text());
}

std::string explanation_json(const Model& model, const Sentence& sentence,
                             const Explanation& explanation) {
  // Whole paths, on the line of every token, would grow with the square of the sentence.
  constexpr std::size_t longest_whole = 100;
  const Range shown =
      sentence.size() > longest_whole ? explanation.differing : Range{0, sentence.size()};
  const std::size_t count = std::max<std::size_t>(shown.end - shown.begin, 1);

  // This is written straight out, since a tree for each token would cost more than explaining it.
  std::string out;
  out.reserve(128 * explanation.reasons.size() + 32 * count + 256);
  const auto add_number = [&out](std::string_view opening, double number) {
    out += opening;
    if (!std::isfinite(number)) {
      out += "null";
    } else if (std::abs(number) < 1e4 && number == std::trunc(number)) {
      append_number(static_cast<int>(number), out);
      out += ".0";
    } else {
      append_number(number, out);
    }
  };
  const auto add_labels = [&](std::string_view opening, std::span<const int> path) {
    out += opening;
    for (const int label : path.empty() ? path : path.subspan(shown.begin, count)) {
      if (out.back() != '[') out += ',';
      append_json_string(model.labels.name(label), out);
    }
    out += ']';
  };
  append_number(explanation.token, out += R"({"token":)");
  append_json_string(sentence.words()[explanation.token], out += R"(,"text":)");
  append_number(shown.begin, out += R"(,"first_token":)");
  add_labels(R"(,"labels":[)", explanation.path);
  add_number(R"(,"score":)", explanation.score);
  add_labels(R"(,"rival_labels":[)", explanation.rival);
  add_number(R"(,"rival_score":)", explanation.rival_score);
  out += R"(,"reasons":[)";
  for (const auto& [part, rival_score] : explanation.reasons) {
    out += out.back() == '[' ? R"({"kind":")" : R"(,{"kind":")";
    append_number(part.token, (out += score_part_names[part.kind]) += R"(","token":)");
    append_json_string(part.name, out += R"(,"name":)");
    add_number(R"(,"value":)", part.value);
    add_number(R"(,"score":)", part.score);
    add_number(R"(,"rival_score":)", rival_score);
    out += '}';
  }
  out += ']';
  if (!explanation.pattern.empty()) {
    append_json_string(printable(explanation.pattern), out += R"(,"pattern":)");
  }
  out += "}\n";
  return out;
}

}  // namespace trellis
