#include <trellis/encoders/transformer/checkpoint_tensors.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>

#include <hwy/base.h>

#include <cmath>
#include <cstring>

namespace trellis {
namespace {

std::string present_day_name(std::string_view name, std::string_view prefix) {
  if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  const std::string_view part = name.substr(0, name.rfind('.'));
  if (name.ends_with(".gamma")) return fmt::format("{}.weight", part);
  if (name.ends_with(".beta")) return fmt::format("{}.bias", part);
  return std::string(name);
}

float checkpoint_value(const Tensor& tensor, std::size_t index) {
  if (tensor.type == DataType::f16) return hwy::F32FromF16Mem(&tensor.bytes[2 * index]);
  if (tensor.type == DataType::bf16) return hwy::F32FromBF16Mem(&tensor.bytes[2 * index]);
  float value = 0;
  std::memcpy(&value, &tensor.bytes[index * sizeof value], sizeof value);
  return value;
}

void expect_checkpoint_shape(bool fits, const std::string& tensor) {
  if (!fits) {
    throw Error(fmt::format("the tensor {} is not of the size that config.json gives", tensor));
  }
}

}  // namespace

void CheckpointTensors::add_file(std::string_view file, std::string_view bytes) {
  try {
    for (const auto& [name, tensor] : Safetensors::parse(bytes).tensors) {
      tensors_.emplace(present_day_name(name, prefix_), tensor);
    }
  } catch (const Error& error) {
    throw Error(fmt::format("{} is damaged: {}. Download it again, with Git LFS if you use Git",
                            file, error.what()));
  }
}

const Tensor& CheckpointTensors::find(const std::string& tensor) const {
  const auto found = tensors_.find(tensor);
  if (found == tensors_.end()) throw Error(fmt::format("it lacks the tensor {}", tensor));
  const DataType type = found->second.type;
  if (type != DataType::f32 && type != DataType::f16 && type != DataType::bf16) {
    throw Error(fmt::format("the tensor {} is of type {}, and Trellis reads F32, F16 and BF16",
                            tensor, data_type_names[type]));
  }
  return found->second;
}

std::size_t CheckpointTensors::rows_of(const std::string& tensor) const {
  const std::vector<std::size_t>& shape = find(tensor).shape;
  expect_checkpoint_shape(shape.size() == 2, tensor);
  return shape[0];
}

// `first` counts the block's weights row by row, without padding.
void CheckpointTensors::copy_values(const std::string& tensor, std::size_t skipped,
                                    std::size_t count, Block& block, std::size_t first) const {
  constexpr float greatest_value = 1e9F;
  const Tensor& source = find(tensor);
  std::size_t row = first / block.shape.columns;
  std::size_t column = first % block.shape.columns;
  for (std::size_t index = 0; index < count; ++index) {
    const float value = checkpoint_value(source, skipped + index);
    if (!(std::abs(value) < greatest_value)) {
      throw Error(fmt::format("the tensor {} has a value that is huge, or not a number", tensor));
    }
    block.row(row)[column] = value;
    if (++column == block.shape.columns) {
      column = 0;
      ++row;
    }
  }
}

Block CheckpointTensors::joined(const std::string& name, Block::Shape shape,
                                const std::vector<std::string>& tensors) const {
  const std::size_t parts = tensors.size();
  for (const std::string& tensor : tensors) {
    const std::vector<std::size_t>& found = find(tensor).shape;
    expect_checkpoint_shape(shape.rows == 1 && found.size() == 1
                                ? found[0] == shape.columns / parts
                                : found == std::vector{shape.rows / parts, shape.columns},
                            tensor);
  }
  Block block(name, shape);
  const std::size_t count = shape.rows * shape.columns / parts;
  for (std::size_t part = 0; part < parts; ++part) {
    expect_checkpoint_shape(find(tensors[part]).count() == count, tensors[part]);
    copy_values(tensors[part], 0, count, block, part * count);
  }
  return block;
}

Block CheckpointTensors::some_rows(const std::string& name, Block::Shape shape,
                                   const std::string& tensor, std::size_t first) const {
  expect_checkpoint_shape(rows_of(tensor) >= std::uint64_t{first} + shape.rows &&
                              find(tensor).shape[1] == shape.columns,
                          tensor);
  Block block(name, shape);
  copy_values(tensor, first * shape.columns, shape.rows * shape.columns, block, 0);
  return block;
}

}  // namespace trellis
