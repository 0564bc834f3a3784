#pragma once

#include <trellis/base/block.hpp>
#include <trellis/base/key_index.hpp>
#include <trellis/base/string_list.hpp>
#include <trellis/storage/safetensors.hpp>

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// How the parts of a model become tensors, and come back. docs/model-file.md has the layouts.
namespace trellis {

/// Text that an encoder keeps in the file's metadata, such as its template or its sizes.
using Settings = std::map<std::string, std::string, std::less<>>;

class ArchiveWriter {
 public:
  /// In the narrowest unsigned type that holds them all.
  void put_integers(const std::string& name, std::span<const std::uint32_t> values);
  void put_floats(const std::string& name, std::span<const float> values);
  void put_bytes(const std::string& name, std::string_view bytes);
  void put_strings(const std::string& name, const StringList& strings);
  void put_keys(const std::string& name, const KeyIndex& index);
  /// Under its own name, without padding; dense or as its nonzero weights, whichever is smaller.
  void put_block(const Block& block);

  /// The whole file, sealed with its checksum.
  std::string finish(const std::string& key, const std::string& metadata);

 private:
  template <typename Value>
  void put(const std::string& name, std::span<const Value> values,
           std::vector<std::size_t> shape = {});
  template <typename Value>
  void put_weights(const Block& block, const AlignedVector<Value>& padded);

  std::vector<std::pair<std::string, Tensor>> tensors_;
  std::deque<std::string> storage_;
};

/// Each call checks what it reads, and throws an Error on anything that a writer would not write.
class ArchiveReader {
 public:
  /// Verifies the checksum. `bytes` must outlive the reader.
  explicit ArchiveReader(std::string_view bytes);

  const Safetensors& file() const { return file_; }
  bool has(std::string_view name) const { return file_.tensors.contains(name); }

  /// Exactly `count` values, each below `bound`.
  std::vector<std::uint32_t> get_integers(const std::string& name, std::size_t count,
                                          std::uint64_t bound) const;
  /// Exactly `count` finite values.
  std::vector<float> get_floats(const std::string& name, std::size_t count) const;
  /// Valid UTF-8.
  StringList get_strings(const std::string& name) const;
  KeyIndex get_keys(const std::string& name) const;
  /// Its weights are of a moderate size, and finite, or minus infinity if it `may_forbid`.
  Block get_block(const std::string& name, Block::Shape shape, bool may_forbid = false);

 private:
  template <typename Value>
  std::vector<Value> get(const std::string& name) const;
  template <typename Value>
  void get_weights(const Block& block, AlignedVector<Value>& padded) const;

  Safetensors file_;
  double spare_bytes_;  // What blocks may still take up in memory.
};

/// Overwrites a file's last tensor with the checksum of all before it.
void seal(std::string& bytes);

/// Whether a file is worth reading on, going by its first limits::model_header_bytes.
bool may_begin_archive(std::string_view head);

/// An encoder's setting; throws if there is none.
const std::string& setting(const Settings& settings, std::string_view key);

}  // namespace trellis
