#pragma once

// What most programs need: reading, training, saving, tagging and scoring.
#include <trellis/corpus/corpus.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/compression.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/model/read_ahead.hpp>
#include <trellis/model/tagger.hpp>
#include <trellis/train/trainer.hpp>
