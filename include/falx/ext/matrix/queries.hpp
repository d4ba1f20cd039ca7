// Which products sycl_ext_oneapi_matrix has. They are the same on every device with sub-groups of 32.
#pragma once

#include <falx/api/devices/info.hpp>
#include <falx/core/architecture.hpp>
#include <falx/ext/matrix/joint_matrix.hpp>

#include <cstddef>
#include <vector>

namespace sycl::ext::oneapi::experimental::matrix {

enum class matrix_type { bf16, fp16, tf32, fp32, fp64, sint8, sint16, sint32, sint64, uint8, uint16, uint32, uint64 };

/// The sizes are exact, so the first three members are 0.
struct combination {
  std::size_t max_msize;
  std::size_t max_nsize;
  std::size_t max_ksize;
  std::size_t msize;
  std::size_t nsize;
  std::size_t ksize;
  matrix_type atype;
  matrix_type btype;
  matrix_type ctype;
  matrix_type dtype;
};

/// A size of 0 stands for the one that suits the types.
template <architecture, class A, class B, class C, class D = C, std::size_t SizeM = 0, std::size_t SizeN = 0,
          std::size_t SizeK = 0>
struct matrix_params {
private:
  static constexpr std::size_t element_bytes = sizeof(falx::detail::matrices::stored_t<A>);
  static constexpr std::size_t side = element_bytes == 8 ? 8 : 16;

public:
  // NOLINTBEGIN(readability-identifier-naming): the specification's
  static constexpr std::size_t M = SizeM != 0 ? SizeM : side;
  static constexpr std::size_t N = SizeN != 0 ? SizeN : side;
  static constexpr std::size_t K = SizeK != 0 ? SizeK : (element_bytes == 1 ? 16 : 32 / element_bytes);
  // NOLINTEND(readability-identifier-naming)

  template <class Group, layout Layout> using joint_matrix_a = joint_matrix<Group, A, use::a, M, K, Layout>;
  template <class Group, layout Layout> using joint_matrix_b = joint_matrix<Group, B, use::b, K, N, Layout>;
  template <class Group> using joint_matrix_c = joint_matrix<Group, C, use::accumulator, M, N>;
  template <class Group> using joint_matrix_d = joint_matrix<Group, D, use::accumulator, M, N>;

  static_assert(falx::detail::matrices::Multipliable<A, B, C, D>, "matrix_params: no product has these types");
  // Completing the classes checks the sizes.
  static_assert(sizeof(joint_matrix_a<sub_group, layout::row_major>) + sizeof(joint_matrix_c<sub_group>) != 0);
};

} // namespace sycl::ext::oneapi::experimental::matrix

namespace sycl::ext::oneapi::experimental::info::device {
FALX_DETAIL_INFO(sycl::device, matrix_combinations, std::vector<matrix::combination>);
} // namespace sycl::ext::oneapi::experimental::info::device
