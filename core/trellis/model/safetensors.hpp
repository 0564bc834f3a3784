#pragma once

#include <trellis/base/names.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// The safetensors container: a little-endian 64-bit length, a JSON header of that length, and then
// the tensors' bytes, with no gaps.
namespace trellis {

enum class DataType : std::uint8_t {
  u8,
  i8,
  u16,
  u32,
  u64,
  f32,
  f16,
  bf16,
  i32,
  i64,
  f64,
  boolean,
  i16
};
inline constexpr Names<DataType, 13> data_type_names{
    "tensor type",
    {"U8", "I8", "U16", "U32", "U64", "F32", "F16", "BF16", "I32", "I64", "F64", "BOOL", "I16"}};

std::size_t size_of(DataType type);

struct Tensor {
  DataType type = DataType::u8;
  std::vector<std::size_t> shape;
  std::string_view bytes;  ///< Little-endian, row by row, and not aligned.

  std::size_t count() const { return bytes.size() / size_of(type); }
};

/// A file's contents, as views of its bytes.
struct Safetensors {
  std::map<std::string, std::string, std::less<>> metadata;
  std::map<std::string, Tensor, std::less<>> tensors;

  /// Checks that the tensors fill the file exactly, and that each is as long as its shape says.
  static Safetensors parse(std::string_view bytes);

  /// Throws if there is none.
  const Tensor& tensor(std::string_view name) const;
};

/// The bytes of a file with one metadata entry, and the tensors in the order given.
std::string write_safetensors(const std::string& key, const std::string& value,
                              const std::vector<std::pair<std::string, Tensor>>& tensors);

}  // namespace trellis
