#include <trellis/corpus/writer.hpp>

#include <trellis/corpus/formats/conllu.hpp>
#include <trellis/corpus/formats/handler.hpp>

namespace trellis {

Writer::Writer(const LabelSet& labels, WriteOptions options)
    : labels_(labels),
      options_(std::move(options)),
      handler_(handler_of(output_names[options_.format])) {
  if (options_.conllu_column.empty()) options_.conllu_column = conllu::column_for(labels);
}

void Writer::write(const Sentence& sentence, const Labelling& labelling, std::string& out) const {
  handler_.write({sentence, labelling, labels_, options_}, out);
}

}  // namespace trellis
