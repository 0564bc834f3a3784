#include <doctest/doctest.h>
#include <trellis/base/format.hpp>
#include <trellis/encoders/transformer/checkpoint_tensors.hpp>

using namespace trellis;

namespace {

/// A file with that header, which must be short, and `size` bytes of tensors.
std::string safetensors_of(std::string_view header, std::size_t size) {
  return fmt::format("{}{}{}{}", static_cast<char>(header.size()), std::string(7, '\0'), header,
                     std::string(size, '\0'));
}

}  // namespace

TEST_CASE("safetensors may be scalar, empty, in any order, and after a padded header") {
  const std::string bytes = safetensors_of(
      R"({"a":{"dtype":"F32","shape":[],"data_offsets":[1,5]},)"
      R"("b":{"dtype":"I64","shape":[3,0],"data_offsets":[1,1]},)"
      R"("c":{"dtype":"BOOL","shape":[1],"data_offsets":[0,1]},"__metadata__":null}  )",
      5);
  const Safetensors file = Safetensors::parse(bytes);
  CHECK(file.tensor("a").count() == 1);
  CHECK(file.tensor("b").count() == 0);
  CHECK(file.tensor("c").bytes.data() + 1 == file.tensor("a").bytes.data());
}

TEST_CASE("safetensors must fill their file, and have whole sizes") {
  const auto parse = [](std::string_view shape, std::string_view offsets, std::size_t size) {
    Safetensors::parse(safetensors_of(
        fmt::format(R"({{"a":{{"dtype":"U8","shape":[{}],"data_offsets":[{}]}}}})", shape, offsets),
        size));
  };
  CHECK_NOTHROW(parse("2", "0,2", 2));
  CHECK_THROWS_WITH(parse("2", "1,3", 3), doctest::Contains("gaps"));
  CHECK_THROWS_WITH(parse("2", "0,2", 3), doctest::Contains("after its last"));
  CHECK_THROWS_WITH(parse("2.5", "0,2", 2), doctest::Contains("whole number"));
  CHECK_THROWS_WITH(parse("2", "0,1e99", 2), doctest::Contains("whole number"));
  CHECK_THROWS_WITH(parse("2", "0,2,2", 2), doctest::Contains("two offsets"));
}

TEST_CASE("a checkpoint in 8-bit floats is refused for its type, and not as damaged") {
  const std::string bytes =
      safetensors_of(R"({"a":{"dtype":"F8_E4M3","shape":[1,2],"data_offsets":[0,2]}})", 2);
  CheckpointTensors tensors("bert.");
  tensors.add_file("model.safetensors", bytes);
  CHECK_THROWS_WITH(tensors.rows_of("a"), doctest::Contains("is of type F8_E4M3"));
}
