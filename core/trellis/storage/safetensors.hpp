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

/// In order of size. A checkpoint may hold tensors of types that Trellis has no use for.
enum class DataType : std::uint8_t {
  boolean,
  u8,
  i8,
  f8_e5m2,
  f8_e4m3,
  f8_e8m0,
  u16,
  i16,
  f16,
  bf16,
  u32,
  i32,
  f32,
  u64,
  i64,
  f64
};
inline constexpr Names<DataType, 16> data_type_names{
    "tensor type",
    {"BOOL", "U8", "I8", "F8_E5M2", "F8_E4M3", "F8_E8M0", "U16", "I16", "F16", "BF16", "U32", "I32",
     "F32", "U64", "I64", "F64"}};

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
