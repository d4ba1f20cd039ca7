// The shapes that a device lists for joint_matrix: those of NVIDIA's wmma, which programs know.
#include <falx/api/internals.hpp>
#include <falx/ext/matrix/queries.hpp>

#include <algorithm>

namespace sycl::ext::oneapi::experimental::info::device {

std::vector<matrix::combination> matrix_combinations::query(const sycl::device& subject) {
  using enum matrix::matrix_type;
  const falx::detail::device& facts = falx::detail::device_of(subject);
  std::vector<matrix::combination> all;
  if (std::ranges::count(facts.sub_group_sizes, falx::detail::matrices::lanes) == 0) return all;
  const auto add = [&](matrix::matrix_type operands, matrix::matrix_type start, matrix::matrix_type result) {
    for (const std::size_t rows : {16U, 8U, 32U})
      all.push_back({0, 0, 0, rows, 256 / rows, 16, operands, operands, start, result});
  };
  if (facts.aspects.has(aspect::fp16))
    for (const auto start : {fp32, fp16})
      for (const auto result : {fp32, fp16}) add(fp16, start, result);
  add(bf16, fp32, fp32);
  add(sint8, sint32, sint32);
  add(uint8, sint32, sint32);
  all.push_back({0, 0, 0, 16, 16, 8, tf32, tf32, fp32, fp32});
  if (facts.aspects.has(aspect::fp64)) all.push_back({0, 0, 0, 8, 8, 4, fp64, fp64, fp64, fp64});
  return all;
}

} // namespace sycl::ext::oneapi::experimental::info::device
