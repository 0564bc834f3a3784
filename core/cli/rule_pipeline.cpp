#include "rule_pipeline.hpp"

#include <utility>

namespace trellis::cli {

void RulePipeline::run(Reader& reader, const std::string& name) {
  try {
    read_all(reader, name);
  } catch (const Error&) {
    flush();
    throw;
  }
  flush();
}

void RulePipeline::flush() { output_.write(std::exchange(out_, {})); }

void RulePipeline::read_all(Reader& reader, const std::string& name) {
  for (Sentence sentence; reader.read(sentence);) {
    if (sentence.starts_document) finish_document(name);
    document_.push_back(sentence);
    tokens_ += sentence.size();
    RuleTagger::check_document_size(tokens_, {name, document_[0].line_of(0)});
    if (!tagger_.needs_documents()) finish_document(name);
  }
  finish_document(name);
}

void RulePipeline::finish_document(const std::string& name) {
  constexpr std::size_t batch_bytes = std::size_t{64} << 10;
  const RuledDocument result = tagger_.tag(document_, name);
  for (std::size_t index = 0; index < document_.size(); ++index) {
    Labelling labelling = result.taggings[index].labelling();
    labelling.index = written_++;
    writer_.write(document_[index], labelling, out_);
    if (out_.size() > batch_bytes) flush();
  }
  document_.clear();
  tokens_ = 0;
}

}  // namespace trellis::cli
