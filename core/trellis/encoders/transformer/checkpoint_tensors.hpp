#pragma once

#include <trellis/base/block.hpp>
#include <trellis/storage/safetensors.hpp>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// The tensors of a checkpoint, read as floats. They are known by their present-day names, without
/// the family's prefix. Each call throws, naming the tensor, if it is absent or does not fit.
class CheckpointTensors {
 public:
  /// `prefix` is such as "bert.".
  explicit CheckpointTensors(std::string_view prefix) : prefix_(prefix) {}

  /// `bytes` is a safetensors file, which may be one shard of several. It must outlive this.
  void add_file(std::string_view file, std::string_view bytes);

  bool has(std::string_view tensor) const { return tensors_.contains(tensor); }
  std::size_t rows_of(const std::string& tensor) const;

  /// A block filled by tensors of one size, in turn. Vectors make a block of one row.
  Block joined(const std::string& name, Block::Shape shape,
               const std::vector<std::string>& tensors) const;
  /// A block of the rows of a matrix from `first` on.
  Block some_rows(const std::string& name, Block::Shape shape, const std::string& tensor,
                  std::size_t first) const;

 private:
  const Tensor& find(const std::string& tensor) const;
  void copy_values(const std::string& tensor, std::size_t skipped, std::size_t count, Block& block,
                   std::size_t first) const;

  std::string prefix_;
  std::map<std::string, Tensor, std::less<>> tensors_;
};

}  // namespace trellis
