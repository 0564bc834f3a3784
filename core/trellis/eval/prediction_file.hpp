#pragma once

#include <trellis/corpus/corpus.hpp>

#include <string>

namespace trellis {

/// The same sentences twice, with gold labels and with some tool's.
struct ScoredCorpora {
  Corpus gold;
  Corpus predicted;
};

/// Reads a file that holds both. As for conlleval, the predictions are in the last column of labels
/// and gold is in the one before, and a row that starts with -X- ends a sentence. In a table, they
/// are the column "predicted" and the usual label column. `predicted_column` and the options' label
/// column, if given, choose others.
ScoredCorpora read_prediction_file(const ByteSource& source, const std::string& name,
                                   const ReadOptions& options, const std::string& predicted_column);

}  // namespace trellis
