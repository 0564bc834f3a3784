#include <trellis/parser/attachment.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/sentence_error.hpp>
#include <trellis/eval/scores.hpp>
#include <trellis/text/text_table.hpp>

namespace trellis {

void Attachment::add(const Tree& gold, const Tree& predicted) {
  const auto main_type = [](std::string_view relation) {
    return relation.substr(0, relation.find(':'));
  };
  ++sentences;
  tokens += gold.relations.size();
  for (std::size_t token = 0; token < gold.relations.size(); ++token) {
    if (gold.heads[token + 1] != predicted.heads[token + 1]) continue;
    ++right_heads;
    right_heads_and_relations +=
        main_type(gold.relations[token]) == main_type(predicted.relations[token]) ? 1 : 0;
  }
}

double Attachment::unlabelled() const { return ratio(right_heads, tokens); }
double Attachment::labelled() const { return ratio(right_heads_and_relations, tokens); }

Attachment evaluate_parser(const ParserModel& model, const Corpus& gold) {
  Parser parser(model);
  Attachment attachment;
  for (const Sentence& sentence : gold.sentences) {
    at_sentence(gold.locate(attachment.sentences, 0).file, sentence,
                [&] { attachment.add(read_tree(sentence), parser.parse(sentence)); });
  }
  return attachment;
}

std::string attachment_text(const Attachment& attachment) {
  return fmt::format("{}% unlabelled and {}% labelled attachment, on {}\n",
                     percent(attachment.unlabelled()), percent(attachment.labelled()),
                     counted(attachment.tokens, "word"));
}

std::string attachment_json(const Attachment& attachment) {
  return fmt::format("{{\"sentences\":{},\"tokens\":{},\"uas\":{},\"las\":{}}}\n",
                     attachment.sentences, attachment.tokens,
                     fixed_point(attachment.unlabelled(), 6),
                     fixed_point(attachment.labelled(), 6));
}

}  // namespace trellis
