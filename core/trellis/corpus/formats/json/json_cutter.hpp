#pragma once

#include <trellis/corpus/formats/input.hpp>

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

namespace trellis {

/// Cuts a list of records, or one record after another, by counting brackets. Each is then parsed
/// alone, so memory stays bounded and errors have their line.
class JsonCutter {
 public:
  /// The next record, which lies at the front of the input until the caller consumes it; empty at
  /// the end of the file.
  std::string_view next(Input& input);
  bool is_in_list() const { return in_list_; }
  /// From now on, what lies between records is appended to `skipped`.
  void keep_gaps_in(std::string& skipped) { skipped_ = &skipped; }

 private:
  bool find_record(Input& input);

  void skip(Input& input, std::size_t count);

  bool in_list_ = false;
  std::string* skipped_ = nullptr;
};

/// Throws an Error at the line of the fault. `source` starts at `where`.
nlohmann::json parse_json_record(std::string_view source, Location where);

}  // namespace trellis
