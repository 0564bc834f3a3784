#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/features/feature_set.hpp>
#include <trellis/train/network.hpp>
#include <trellis/train/plan.hpp>

#include <memory>

// Every model but the HMM is a choice of encoders and an objective. This is where they are chosen.
namespace trellis {

/// The template that the options name, checked against the corpus's columns.
std::shared_ptr<const FeatureSet> make_feature_set(const Corpus& corpus,
                                                   const TrainOptions& options,
                                                   Tokenizer tokenizer);

/// What the defaults depend on, but for held-out data.
DataSummary summarize(const Corpus& corpus, const Dataset& dataset, const TrainOptions& options);

/// `corpus` and `dataset` must outlive the network.
std::unique_ptr<Network> assemble_network(const Corpus& corpus, const Dataset& dataset,
                                          const TrainOptions& options, const Plan& plan,
                                          Tokenizer tokenizer);

}  // namespace trellis
