// library_timer MODEL FILE DECODER
// Times the library alone, with the model's bytes and the input already in memory, and prints JSON.
// A .txt file is cut into tokens on the clock; any other is read into sentences beforehand.
#include <trellis/trellis.hpp>

#include <chrono>
#include <fstream>
#include <iostream>
#include <sstream>

namespace {

std::string contents_of(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

template <typename Work>
double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void time_library(const std::string& model_path, const std::string& path,
                  const std::string& decoder) {
  using namespace trellis;
  const std::string model_bytes = contents_of(model_path);
  const std::string text = contents_of(path);
  std::shared_ptr<const Model> model;
  const double start = seconds_for([&] {
    model = load_model(model_bytes, model_path);
    Sentence sentence;
    sentence.columns.assign(model->layout.input_columns, {"It", "is", "ready", "."});
    Tagger(model).tag(sentence);
  });

  Tagger tagger(model);
  const TagOptions options{.decoder = {decoder}};
  Tagging tagging;
  std::size_t tokens = 0;
  const auto tag = [&](const Sentence& sentence) {
    tagger.tag(sentence, options, tagging);
    tokens += tagging.labels.size();
  };
  double seconds = 0;
  if (path.ends_with(".txt")) {
    const auto reader = open_reader(
        bytes_of(text), path,
        {.format = Format::text, .needs_labels = false, .tokenizer = model->text.tokenizer});
    seconds = seconds_for([&] {
      ReadAhead ahead(tagger);
      const auto read = [&](Sentence& sentence) { return reader->read(sentence); };
      while (const Sentence* sentence = ahead.next(read)) tag(*sentence);
    });
  } else {
    Corpus corpus;
    corpus.read(bytes_of(text), path, {});
    const Expected expected(tagger, corpus.sentences);
    seconds = seconds_for([&] { std::ranges::for_each(corpus.sentences, tag); });
  }
  std::cout << R"({"start": )" << start << R"(, "seconds": )" << seconds << R"(, "tokens": )"
            << tokens << "}\n";
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 4) throw trellis::Error("usage: library_timer MODEL FILE DECODER");
  time_library(arguments[1], arguments[2], arguments[3]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
