#pragma once

#include <cstddef>
#include <cstdint>

/// Input past these limits is refused. docs/limits.md states each one.
namespace trellis::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

inline constexpr int labels = 2000;
inline constexpr std::size_t label_bytes = 1000;  ///< Of a label that is to be learnt.
inline constexpr std::size_t sentence_tokens = 200'000;
/// Raw text is not refused but cut: into sentences of at most this many bytes, and, unless each
/// line is to be a sentence, this many words.
inline constexpr std::size_t text_sentence_bytes = std::size_t{192} << 10;
inline constexpr std::size_t text_sentence_words = 1000;
inline constexpr std::size_t line_bytes = 16 * mebibyte;  ///< Of a corpus; or one JSON record.
inline constexpr int columns = 10'000;
inline constexpr std::size_t line_cells = 1'000'000;  ///< Such as the attributes of one item.
inline constexpr int json_depth = 64;
inline constexpr std::size_t document_bytes = 256 * mebibyte;  ///< An XML file, or a brat text.
inline constexpr int xml_depth = 200;
inline constexpr int beam_width = 10'000;
inline constexpr int nbest = 10'000;
/// In JavaScript, whose engine ends the process when its heap is full: the tokens of all n best
/// labellings together, and the text that write() returns.
inline constexpr std::size_t listed_tokens = 2'000'000;
inline constexpr std::size_t written_bytes = 256 * mebibyte;
/// Tokens times labels, beam width or n; and times labels again where features see label pairs.
inline constexpr std::size_t lattice_cells = std::size_t{1} << 26;
inline constexpr int threads = 256;
inline constexpr std::size_t augmented_tokens = 100'000'000;
inline constexpr std::size_t distilled_tokens = 20'000'000;

inline constexpr std::size_t rules = 100;
inline constexpr std::size_t rule_count = 10'000;  ///< The N of at-least and at-most.
inline constexpr int rule_penalty = 1'000'000;
inline constexpr std::size_t document_tokens = 2'000'000;  ///< Under a rule that spans a document.
/// Tokens times labels, in the sentences that rules tie together.
inline constexpr std::size_t graph_values = std::size_t{1} << 24;
inline constexpr std::size_t ilp_columns = 1'000'000;
inline constexpr int ilp_seconds = 60;              ///< For one integer program.
inline constexpr std::size_t parsed_tokens = 1000;  ///< In a sentence, for the dependency parser.

inline constexpr std::size_t pattern_bytes = 256 * mebibyte;  ///< One file of patterns.
inline constexpr std::size_t pattern_tokens = 200;            ///< In one pattern or phrase.
inline constexpr std::size_t pattern_states = 20'000'000;     ///< Tokens, in all patterns.
inline constexpr std::size_t pattern_types = 400;
inline constexpr std::size_t pattern_contexts = 1000;  ///< Patterns that differ in nothing else.
/// The matcher's work on one sentence.
inline constexpr std::int64_t pattern_steps = 10'000'000;
inline constexpr std::int64_t pattern_steps_per_token = 500;

inline constexpr std::size_t template_lines = 5000;
inline constexpr std::size_t template_cells = 16;  ///< Cells that one line reads.
inline constexpr int template_reach = 32;          ///< Tokens to either side.
inline constexpr float feature_value = 1e9F;
/// A model file, and all the weights in memory.
inline constexpr std::size_t model_bytes = (sizeof(void*) == 4 ? 1024 : 8192) * mebibyte;
inline constexpr std::size_t model_header_bytes = 16 * mebibyte;
/// The weights of features that see label pairs.
inline constexpr std::size_t edge_weight_bytes = 512 * mebibyte;

inline constexpr std::size_t word_pieces = 1'000'000;
inline constexpr std::size_t tokenizer_bytes = 64 * mebibyte;  ///< Each JSON file of a checkpoint.
inline constexpr std::size_t transformer_width = 4096;
inline constexpr std::size_t transformer_heads = 64;
inline constexpr std::size_t transformer_layers = 64;
/// Longer text is not refused but read in windows.
inline constexpr std::size_t transformer_positions = 512;

inline constexpr std::size_t recurrent_size = 1024;  ///< Of a state, and of an embedding's vectors.
inline constexpr std::size_t recurrent_layers = 8;
inline constexpr std::size_t embeddings = 16;

}  // namespace trellis::limits
