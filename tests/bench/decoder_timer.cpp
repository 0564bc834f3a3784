// decoder_timer MODEL TEXT DECODER...
// Times decoding alone, natively or in WebAssembly, and prints JSON: nanoseconds for each token.
// Each lattice is decoded once, just after it is built, as in tagging. The decoders take turns, a
// batch of sentences each, and the median batch counts, so that a busy machine favours none.
#include <trellis/base/limits.hpp>
#include <trellis/trellis.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <sstream>

namespace {

using namespace trellis;

std::string file_contents(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

double nanoseconds_for_each_token(std::span<const Sentence> batch, Tagger& tagger,
                                  Decoder& decoder) {
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double, std::nano> total{};
  double tokens = 0;
  Path path(limits::text_sentence_words);
  for (const Sentence& sentence : batch) {
    const Lattice& lattice = tagger.score(sentence);
    const auto before = Clock::now();
    const auto start = Clock::now();
    decoder.decode(lattice, path);
    // Reading the clock takes time too.
    total += (Clock::now() - start) - (start - before);
    tokens += lattice.tokens();
  }
  return total.count() / tokens;
}

void time_decoders(const std::string& model_path, const std::string& text_path,
                   const std::vector<std::string>& names) {
  constexpr std::size_t batch_size = 50;
  const auto model = load_model(file_contents(model_path), model_path, small_catalog());
  const std::string text = file_contents(text_path);
  Segmentation cut;
  segment(text, model->text, cut);
  std::vector<Sentence> sentences(cut.sentence_ends.size());
  for (std::size_t index = 0, token = 0; index < sentences.size(); ++index) {
    for (; token < cut.sentence_ends[index]; ++token) {
      const auto [begin, end] = cut.tokens[token];
      sentences[index].words().push_back(std::string_view(text).substr(begin, end - begin));
    }
  }

  Tagger tagger(model);
  std::vector<std::unique_ptr<Decoder>> decoders;
  decoders.reserve(names.size());
  for (const std::string& name : names) decoders.push_back(model->catalog->make_decoder({name}));
  std::vector<std::vector<double>> times(names.size());
  for (std::size_t batch = 0; (batch + 1) * batch_size <= sentences.size(); ++batch) {
    const std::size_t turn = batch % names.size();
    times[turn].push_back(nanoseconds_for_each_token(
        std::span(sentences).subspan(batch * batch_size, batch_size), tagger, *decoders[turn]));
  }
  if (times.back().empty()) throw Error("the text is too short");
  std::cout << R"({"labels": )" << model->labels.size();
  for (std::size_t turn = 0; turn < names.size(); ++turn) {
    std::ranges::sort(times[turn]);
    std::cout << R"(, ")" << names[turn] << R"(": )" << times[turn][times[turn].size() / 2];
  }
  std::cout << "}\n";
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 4) throw Error("usage: decoder_timer MODEL TEXT DECODER...");
  time_decoders(arguments[1], arguments[2], {arguments + 3, arguments + count});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
