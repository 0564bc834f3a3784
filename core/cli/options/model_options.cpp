#include "model_options.hpp"

#include <trellis/base/limits.hpp>
#include <trellis/model/feature_function.hpp>
#include <trellis/model/model_file.hpp>

#include "../files/files.hpp"
#include "../files/home.hpp"

namespace trellis::cli {

std::shared_ptr<const Model> open_model(const std::string& model, ModelUse use) {
  if (model == no_model) return std::make_shared<Model>(blank_model());
  const std::string path = model_path(model);
  if (use == ModelUse::only_file) return load_any_model_file(read_model_file(path), path);
  return load_model(read_model_file(path), path);
}

void add_threads_option(CLI::App& command, int& threads, const std::string& help) {
  command.add_option("--threads", threads, help)->check(CLI::Range(1, limits::threads));
}

}  // namespace trellis::cli
