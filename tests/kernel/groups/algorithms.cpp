// The group algorithms against a serial model.
#include "model.hpp"

namespace falx::test::groups {
namespace {

/// The first `End` slots, through SYCL's functions.
template <slot End> struct first_slots {
  static constexpr slot end = End;

  template <class T> static void run(auto g, const inputs<T>& in, auto op, T* out, [[maybe_unused]] T* room) {
    out[reduce] = sycl::reduce_over_group(g, in.x, op);
    out[inclusive] = sycl::inclusive_scan_over_group(g, in.x, op);
    out[exclusive_from_init] = sycl::exclusive_scan_over_group(g, in.x, in.init, op);
    if constexpr (End > selected) {
      const auto size = g.get_local_linear_range();
      const auto rank = g.get_local_linear_id();
      out[selected] = sycl::select_from_group(g, in.x, in.label % size);
      out[broadcast] = sycl::group_broadcast(g, in.x, in.distance % size);
      out[joint_reduce_from_init] = sycl::joint_reduce(g, in.first, in.last, in.init, op);
      share_range(g, in, room);
      T* const second = sycl::joint_inclusive_scan(g, room, room + in.count(), room, op);
      out[joint_inclusive_in_place] = in.sample(room, rank);
      sycl::joint_exclusive_scan(g, in.first, in.last, second, in.init, op);
      out[joint_exclusive_from_init] = in.sample(room + in.count(), rank);
    }
    if constexpr (End > joint_any) run_rest(g, in, op, out, room + (2 * in.count()));
  }

  template <class T> static void run_rest(auto g, const inputs<T>& in, auto op, T* out, T* room) {
    const equal_to<T> is_init{in.init};
    out[joint_any] = in.vote(sycl::joint_any_of(g, in.first, in.last, is_init));
    out[reduce_from_init] = sycl::reduce_over_group(g, in.x, in.init, op);
    out[inclusive_from_init] = sycl::inclusive_scan_over_group(g, in.x, op, in.init);
    sycl::joint_inclusive_scan(g, in.first, in.last, room, op, in.init);
    out[joint_inclusive_from_init] = in.sample(room, g.get_local_linear_id());
    out[joint_reduce_alone] = sycl::joint_reduce(g, in.first, in.last, op);
    out[from_leader] = sycl::group_broadcast(g, in.x);
    out[shifted_left] = sycl::shift_group_left(g, in.x, in.distance);
    out[shifted_right] = sycl::shift_group_right(g, in.x, in.distance);
    out[permuted] = sycl::permute_group_by_xor(g, in.x, in.distance);
    out[any] = in.vote(sycl::any_of_group(g, in.is_marked()));
    out[all] = in.vote(sycl::all_of_group(g, in, [](const inputs<T>& own) { return own.is_marked(); }));
    out[none] = in.vote(sycl::none_of_group(g, in.is_marked()));
    out[joint_all] = in.vote(sycl::joint_all_of(g, in.first, in.last, is_init));
    out[joint_none] = in.vote(sycl::joint_none_of(g, in.first, in.last, is_init));
  }
};

using everything = first_slots<slots>;
using with_joint = first_slots<joint_any>;
using folds = first_slots<selected>;
using words = maps<std::uint32_t>;

TEST(EveryGroupAlgorithm, OnWorkGroups) { check<everything, work_groups, words>(); }
TEST(EveryGroupAlgorithm, OnSubGroups) { check<everything, sub_groups, words>(); }
TEST(EveryGroupAlgorithm, OnChunks) { check<everything, chunks<8>, words>(); }
TEST(EveryGroupAlgorithm, OnLabeledFragments) { check<everything, labeled, words>(); }

TEST(EveryGroupAlgorithm, OnTangles) {
  if (!has_tangles()) GTEST_SKIP() << "this compiler has no tangles";
  check<everything, tangles, words>();
}

template <unsigned Lanes> void check_sub_group_size() {
  if (!has_sub_groups_of(Lanes)) GTEST_SKIP() << "the device has no such sub-groups";
  check<with_joint, sized<Lanes, sub_groups>, words>();
  check<folds, sized<Lanes, labeled>, any_bits<int, sycl::plus<>>>();
  check<folds, sized<Lanes, chunks<Lanes / 2>>, small_sums<float>>();
  check<folds, sized<Lanes, work_groups>, small_sums<float>>();
  if (has_tangles()) check<folds, sized<Lanes, tangles>, words>();
}

TEST(EveryKindOfGroup, InSubGroupsOf8) { check_sub_group_size<8>(); }
TEST(EveryKindOfGroup, InSubGroupsOf16) { check_sub_group_size<16>(); }
TEST(EveryKindOfGroup, InSubGroupsOf64) { check_sub_group_size<64>(); }

/// Each path through the reductions and scans: a work-group's is made of a sub-group's.
template <class Algebra, class Lanes = sub_groups> void check_folds() {
  check<with_joint, work_groups, Algebra>();
  check<folds, Lanes, Algebra>();
}

TEST(GroupAlgorithmTypes, IntSum) { check_folds<any_bits<int, sycl::plus<>>, halves>(); }
TEST(GroupAlgorithmTypes, FloatSum) { check_folds<small_sums<float>, chunks<4>>(); }
TEST(GroupAlgorithmTypes, ComplexProduct) { check_folds<units<ex::complex<double>, sycl::multiplies<>>, halves>(); }
TEST(GroupAlgorithmTypes, FloatMaximum) { check<folds, work_groups, any_bits<float, sycl::maximum<>>>(); }
TEST(GroupAlgorithmTypes, DoubleMinimum) { check<folds, work_groups, any_bits<double, sycl::minimum<>>>(); }
TEST(GroupAlgorithmTypes, ByteMinimum) { check<folds, sub_groups, any_bits<std::int8_t, sycl::minimum<>>>(); }
TEST(GroupAlgorithmTypes, LongXor) { check<folds, chunks<32>, any_bits<std::int64_t, sycl::bit_xor<>>>(); }
TEST(GroupAlgorithmTypes, TwoByteStruct) { check<folds, halves, maps<std::uint8_t>>(); }
TEST(GroupAlgorithmTypes, HalfSum) { check<folds, sub_groups, small_sums<sycl::half>>(); }
TEST(GroupAlgorithmTypes, VecMinimum) { check<folds, work_groups, vec_minima>(); }
TEST(GroupAlgorithmTypes, StdComplexSum) { check<folds, sub_groups, units<std::complex<float>, sycl::plus<>>>(); }
TEST(GroupAlgorithmTypes, MarrayOfComplex) { check<with_joint, sub_groups, unit_pairs<ex::complex<sycl::half>>>(); }

} // namespace
} // namespace falx::test::groups
